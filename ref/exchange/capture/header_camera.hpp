#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exchange/capture/sources.hpp"
#include "scene/camera.hpp"

namespace gt {

/// The camera that Movie Render Queue or Graph writes into an EXR's header, if all of it is there.
std::optional<Camera> header_camera(const Sources& sources, std::vector<std::string>& assumptions);

}  // namespace gt
