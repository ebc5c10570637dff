#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string_view>

#include "device/replaced_pass.hpp"

namespace gt::gl {

/// The passes that a user's function of the same name replaces.
enum class UserPass { terrain_normals, terrain_albedo, page_writer, mesh_material };

std::string_view name_of(UserPass pass);
bool is_run(UserPass pass, bool scene_has_meshes, bool scene_has_pages);

using UserShaders = std::map<UserPass, ReplacedPass>;

/// Throws InputError for a file that defines no pass, or none that the scene runs, for a pass defined
/// twice, and for one that does not compile.
UserShaders load_user_shaders(std::span<const std::filesystem::path> files, bool scene_has_meshes,
                              bool scene_has_pages);

}  // namespace gt::gl
