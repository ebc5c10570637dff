#pragma once

#include <functional>

#include "shader/compile/compile.hpp"

namespace gt {

/// The value that is bound to the specialisation constant of this name, or the number of textures that are
/// bound to the array of this name, if any is.
using ConstantValue = std::function<std::optional<int>(const std::string& name)>;

/// Gives each array that specialisation constants size, and each array of textures that has no size, its
/// length, and declares its stage's uniforms and textures again. A stage with no such array stays the same
/// module.
CompiledShader with_specialised_arrays(CompiledShader shader, const ConstantValue& value_of);

}  // namespace gt
