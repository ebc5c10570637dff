#pragma once

#include "scene/shader.hpp"

namespace gt::witness {

/// A pass of this module, given what it uses of a built-in material's table, and of the scene's camera.
/// Throws InputError for a name or a type that the table does not have.
ShaderPass bound_to(const Bindings& table, ShaderModulePtr module, std::string_view name);

}  // namespace gt::witness
