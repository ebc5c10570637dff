#pragma once

#include <string_view>

#include "scene/shader_module.hpp"

namespace gt {

/// The name of each instruction that gives a result which only Direct3D 9 defines.
inline constexpr std::string_view direct3d9_mark = "@direct3d9";

/// The module with the last operand of each such instruction in its place, as shader models 4 and 5 have it.
/// The same pointer if it has none.
ShaderModulePtr by_later_models(const ShaderModulePtr& module);

}  // namespace gt
