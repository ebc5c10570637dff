#pragma once

#include <vector>

#include "shader/program/program.hpp"

namespace gt::shader {

/// The values whose bounds need no symbol of their own and no narrowing: those that only go into one sum, and
/// those that only scale, shift or copy a value that has had both.
std::vector<bool> find_passing(const Program& program);

}  // namespace gt::shader
