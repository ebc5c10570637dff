#pragma once

#include <filesystem>
#include <optional>

#include "load/assets.hpp"

/// Where a .scmap meets a scene's keys.
namespace gt {

bool is_map_file(const std::filesystem::path& file);

/// Gives a bare map's overrides a terrain table, and a camera that looks straight down unless they place one.
void complete_bare_map(DocumentNode& document);

/// Fills `loaded` from `file` if that is a map, or from the scene's terrain.map, and returns the map's light.
std::optional<Light> read_map(const Setting& root, const std::filesystem::path& file,
                              const LoadOptions& options, Assets& assets, LoadedScene& loaded);

/// Lists the stand-ins that the scene's own keys have not replaced.
void report_stand_ins(const Setting& terrain, LoadedScene& loaded);

}  // namespace gt
