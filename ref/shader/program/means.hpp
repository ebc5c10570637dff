#pragma once

#include <optional>

#include "shader/program/builder.hpp"

namespace gt::shader {

/// A weighted mean lies between its terms, however uncertain the weights. A quotient's own bounds lose that
/// once a weight's error is as large as the weight, as after a high power.
struct WeightedMean {
    Register range;       // Holds the exact quotient. Undefined where a weight may be negative.
    std::uint32_t steps;  // The sums and products that it is made of.
};

/// Nothing unless the two are built alike, as w x + v y and w + v are, under the same branches.
std::optional<WeightedMean> as_weighted_mean(Builder& builder, Register dividend, Register divisor);

}  // namespace gt::shader
