#pragma once

#include <string>

#include "judge/result.hpp"

namespace gt {

/// A test case for each scene and for each missing shard. An inconclusive scene is a failure.
std::string junit_xml(const SuiteResult& suite);

}  // namespace gt
