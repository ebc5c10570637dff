#pragma once

#include <optional>
#include <string>

#include "shader/program/program.hpp"

namespace gt::shader {

struct ProgramDifference {
    std::size_t result = 0;  // In Program::results.
    Place first, second;     // In each program.
    std::string first_does, second_does;
};

/// Nothing if each result is the same expression in both, whatever the numbering, the order of statements,
/// the names of locals and the order of operands that commute. The two then agree on every input.
/// Otherwise, where they part, nearest to a result. Programs that differ may still compute one function.
std::optional<ProgramDifference> first_difference(const Program& first, const Program& second);

/// Where `program` starts to compute what `other` does not: the instructions that its results need, which
/// have no like there though their operands do. In the order that they run.
std::vector<Register> first_novelties(const Program& program, const Program& other);

}  // namespace gt::shader
