#pragma once

#include <string>

#include "shader/program/program.hpp"

namespace gt::shader {

/// A line for each instruction but the constants, which stand where they are used, and one for each result:
///     r4 = multiply r2 0.5 if r3  ; ground.frag:7
std::string listing(const Program& program, bool with_places = false);

/// What an instruction does, without its operands: "add", "input uv.0", "read rock gradients".
std::string label_of(const Program& program, const Instruction& instruction);

/// The registers whose values it takes.
std::vector<Register> operands_of(const Program& program, const Instruction& instruction);

}  // namespace gt::shader
