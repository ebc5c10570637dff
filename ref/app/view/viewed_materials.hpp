#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "load/load_scene.hpp"

namespace gt {

/// For web/view_graph.js: {materials, graphs}. A material has its `file`, `table`, `graph` and `switches`,
/// its overridden `settings`, and by scope and name each node in use, with the space on its `wires` and its
/// `lines`.
std::string materials_json(const LoadedScene& loaded);

/// `switches` is JSON, {TABLE: {NAME: bool}}. As --set takes them. Throws InputError unless each is a static
/// switch of that table's material, so that a page can set nothing else.
std::vector<std::string> switch_overrides(const LoadedScene& loaded, std::string_view switches);

}  // namespace gt
