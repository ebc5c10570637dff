#pragma once

#include "explain/effects/flat_stage.hpp"
#include "judge/compare/parts.hpp"

namespace gt {

/// One side of a comparison: a stage, and its program for one result.
struct StageResult {
    const FlatStage& stage;
    const shader::Program& program;
};

/// The first few lines on which two programs start to differ, and not those that they feed. May be empty.
std::vector<PartChange> changed_lines(const StageResult& before, const StageResult& after);

}  // namespace gt
