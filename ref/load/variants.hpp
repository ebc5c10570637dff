#pragma once

#include "load/load_scene.hpp"

namespace gt {

/// One of the things that `bench` compares.
struct SceneVariant {
    std::string name;
    std::filesystem::path file;
    std::vector<std::string> defines;
    LoadedScene loaded;
    std::optional<Scene> formula;  // The built-in scene, if no shader of its own draws this one.

    /// The scene in which to count its work. Of a built-in material, that is the terrain's two surface
    /// functions, ours or the user's.
    Scene counted() const;
};

struct VariantRequest {
    std::vector<std::filesystem::path> shaders;
    std::vector<std::string> defines;  // NAME, NAME=VALUE or NAME=VALUE,VALUE,...
    std::vector<std::string> techniques;
};

/// Each file, or else the scene's own shader, under each choice of the defines' values; then each technique.
/// `options` are those that `own` was read with.
std::vector<SceneVariant> load_variants(const LoadedScene& own, const VariantRequest& request,
                                        LoadOptions options);

}  // namespace gt
