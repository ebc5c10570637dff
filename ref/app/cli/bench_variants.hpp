#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/context.hpp"
#include "scene/scene.hpp"

namespace gt::cli {

/// One of the things that `bench` compares.
struct Variant {
    std::string name;
    std::filesystem::path file;
    std::vector<std::string> defines;
    Scene scene;
    std::optional<Scene> formula;       // The built-in scene, if no shader of its own draws this one.
    std::vector<std::string> replaced;  // As in LoadedScene.
};

struct VariantRequest {
    std::filesystem::path scene;
    std::vector<std::filesystem::path> shaders;
    std::vector<std::string> defines;  // NAME, NAME=VALUE or NAME=VALUE,VALUE,...
    std::vector<std::string> techniques;
};

/// Each file, or else the scene's own shader, under each choice of the defines' values; then each technique.
std::vector<Variant> load_variants(const Context& context, const VariantRequest& request);

}  // namespace gt::cli
