#pragma once

#include <string>
#include <vector>

#include "support/dice.hpp"

namespace gt::trials {

/// Lines of GLSL over the variables, uniforms and textures that random_program.cpp declares. With `portable`,
/// only what its macros make into HLSL.
std::vector<std::string> random_statements(Dice& dice, bool portable);

}  // namespace gt::trials
