#pragma once

#include <string>
#include <string_view>

#include "judge/result.hpp"

/// The result file: what `check --json` prints and `report` reads. docs/reference/json.md lists its keys.
namespace gt {

std::string result_json(const SuiteResult& suite);

/// Ignores keys it does not know. `file` is the place named in errors.
SuiteResult parse_result(std::string_view json, const std::string& file);

}  // namespace gt
