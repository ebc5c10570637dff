#pragma once

#include "shader/program/program.hpp"

namespace gt::shader {

/// Finds the reads whose texels only count times some weight that is known before them, as a terrain's layers
/// do. Where that weight is 0 the exact result is the same for any texel, so none need be read.
std::map<Register, IdleRead> find_idle_reads(const Program& program);

}  // namespace gt::shader
