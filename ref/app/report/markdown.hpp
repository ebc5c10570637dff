#pragma once

#include <string>
#include <string_view>

#include "judge/result.hpp"

namespace gt {

/// A summary for a CI job's page or a pull request: failures first, passes folded away.
std::string markdown_summary(const SuiteResult& suite);

std::string markdown_literal(std::string_view text);

}  // namespace gt
