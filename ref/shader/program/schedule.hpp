#pragma once

#include "shader/program/program.hpp"

namespace gt::shader {

/// Drops what no result or note needs, marks what derivatives need, and gives each value a slot.
void schedule(Program& program);

}  // namespace gt::shader
