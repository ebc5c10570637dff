#pragma once

#include "shader/evaluate/evaluator.hpp"

namespace gt::shader {

/// Bounds for a program with subgroup operations, from those of a pixel that is alone.
///
/// A device may put any pixels together. Engines use that only to share a loop over lights, in which each
/// pixel skips what is not its own, and ranges on such a loop's masks would say nothing. So the program is
/// run again with strangers in the subgroup, and a result that any of them changes is undefined.
std::unique_ptr<Evaluator> over_any_grouping(std::unique_ptr<Evaluator> alone, const Evaluation& evaluation,
                                             std::string_view isa);

}  // namespace gt::shader
