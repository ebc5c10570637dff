#pragma once

#include <functional>

#include "shader/compile/compile.hpp"

namespace gt {

/// The value that is bound to the specialisation constant of this name, if any is.
using ConstantValue = std::function<std::optional<int>(const std::string& name)>;

/// Gives each array that specialisation constants size the length that their values make, and declares its
/// stage's uniforms and textures again. A stage with no such array stays the same module.
CompiledShader with_specialised_arrays(CompiledShader shader, const ConstantValue& value_of);

}  // namespace gt
