#pragma once

#include "app/cli/diff_parts.hpp"

namespace gt::cli {

/// Compares two packages' own nodes, parameters and settings. It reads no other asset, unless it draws them.
PartsDiff diff_assets(const PartsRequest& request, const Context& context);

}  // namespace gt::cli
