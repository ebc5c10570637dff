#pragma once

#include "judge/compare/parts.hpp"
#include "shader/compile/compile.hpp"

namespace gt {

/// Nothing if two passes are the same on every input: their flat programs, what those are bound by, and their
/// states. Throws InputError for a stage that we do not evaluate.
std::vector<PartChange> compare_passes(const CompiledShader& before, const CompiledShader& after);

}  // namespace gt
