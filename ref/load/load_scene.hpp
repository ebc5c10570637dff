#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "load/faf/map_record.hpp"
#include "scene/scene.hpp"

namespace gt {

/// Another file in place of a scene's shader: its only one, or else the one of the same name. Keys that the
/// new file does not declare are ignored.
struct ShaderSwap {
    std::filesystem::path file;        // Empty to keep the scene's.
    std::vector<std::string> defines;  // NAME or NAME=VALUE, over the scene's own.
};

/// Another version of an Unreal asset that a scene uses, be it an instance, a parent or a function.
struct AssetRevision {
    std::filesystem::path place, file;
};

struct LoadOptions {
    std::vector<std::string> overrides;            // KEY=VALUE, as given to --set.
    std::vector<std::filesystem::path> game_data;  // Folders and .scd or .nx2 archives; the first wins.
    std::optional<ShaderSwap> swap;                // No effect on a scene with no shader.
    std::optional<AssetRevision> revision;
};

struct SceneMaterial;  // load/material/scene_material.hpp

struct LoadedScene {
    Scene scene;
    std::vector<std::string> notes;  // What the user must be told: stand-ins, a substituted technique.
    std::vector<std::filesystem::path> files;  // Every file read, the scene's own first.
    bool unwanted_stand_ins = false;           // A texture is a stand-in, and the scene did not allow that.
    std::optional<MapRecord> map;              // If the terrain comes from a .scmap.
    std::vector<std::shared_ptr<const SceneMaterial>> materials;

    // After with_shaders: the functions of built-in materials that the files stand for, and the layers that
    // they lack.
    std::vector<std::string> replaced, unwritten;
};

/// Reads a scene file or a bare .scmap.
LoadedScene load_scene(const std::filesystem::path& file, const LoadOptions& options = {});

/// `file` gives the scene's name, the folder of its relative paths and the place named in errors.
LoadedScene parse_scene(std::string_view toml, const std::filesystem::path& file,
                        const LoadOptions& options = {});

}  // namespace gt
