#pragma once

#include "app/cli/diff_parts.hpp"

namespace gt::cli {

/// Two effects or shader files, technique by technique.
PartsDiff diff_shaders(const PartsRequest& request, const Context& context);

}  // namespace gt::cli
