#pragma once

#include <optional>
#include <span>

#include "render/render.hpp"

namespace gt {

/// One variable, as each of two programs leaves it at the point where they part.
struct TraceDifference {
    TraceValue before;
    TraceValue after;
};

/// The first variable of `after` whose value is not the one that it has in `before`, for two traces of one
/// pixel. Variables may have been renamed, added or moved. Empty if no difference shows above rounding.
std::optional<TraceDifference> first_difference(std::span<const TraceValue> before,
                                                std::span<const TraceValue> after);

}  // namespace gt
