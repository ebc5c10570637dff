#pragma once

#include "scene/shader_module.hpp"
#include "unreal/material.hpp"

namespace gt {

/// An Unreal material that a scene draws.
struct SceneMaterial {
    std::string table;                         // "terrain" or "mesh.2", as --set spells it.
    std::shared_ptr<unreal::Project> project;  // Keeps the assets alive.
    unreal::Material material;                 // With the scene's overrides in front.
    std::vector<ShaderModulePtr> modules;      // Of its passes.
};

}  // namespace gt
