#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/report/entry.hpp"
#include "core/json.hpp"
#include "image/layers.hpp"

/// Describes images to web/comparer.js, for the report and the viewer alike.
namespace gt {

/// The name under which the page will ask for a channel's values. `role` is "expected", "actual", ...
using PlaneNamer = std::function<std::string(std::string_view role, const Channel& channel)>;

/// The layers of either image, then the heat maps.
std::vector<std::string> shown_layers(const ComparedImages& images);

Json side_json(const ImageLayer& layer, std::string_view role, const PlaneNamer& name_plane);
Json layer_json(const ComparedImages& images, const std::string& name, const PlaneNamer& name_plane);

/// There is at least one image, and all are of one size.
Json frames_json(const ComparedImages& images, const Json& layers);

}  // namespace gt
