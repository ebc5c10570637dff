#pragma once

#include "load/assets.hpp"
#include "shader/compile/compile.hpp"
#include "unreal/translate/translate.hpp"

namespace gt {

/// With the source's prelude, and a way to try a Custom node's code.
unreal::Setup material_setup(const ShaderSource& source);

/// The name by which a scene and a pass's bindings know it.
std::string binding_name(const unreal::TextureSlot& slot);

/// Its lines know their nodes, and its uniforms and textures have Unreal's names.
ShaderModulePtr compile_material(const unreal::Translation& translation, const unreal::Material& material,
                                 const ShaderSource& source, Assets& assets);

}  // namespace gt
