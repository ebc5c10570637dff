#pragma once

#include "render/shader_survey.hpp"
#include "shader/program/program.hpp"

namespace gt {

/// Where an instruction is, why it leaves a result undefined or wide, and what would help. No pixels are set.
Uncertainty describe_uncertainty(const shader::Program& program, shader::Register cause, bool undefined);

}  // namespace gt
