#pragma once

#include <string>
#include <vector>

#include "judge/compare/diff.hpp"

namespace gt {

/// The top level holds the worst figures of all the pairs. docs/reference/json.md lists the keys.
std::string diff_json(const std::vector<PairDiff>& pairs, const std::vector<std::string>& left_out);

}  // namespace gt
