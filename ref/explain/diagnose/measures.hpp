#pragma once

#include <algorithm>
#include <vector>

#include "core/math/angle.hpp"
#include "core/math/vec.hpp"

namespace gt {

/// Of linear Rec. 709 colour.
inline double relative_luminance(const Rgb<double>& c) { return 0.2126 * c.x + 0.7152 * c.y + 0.0722 * c.z; }

/// The value that `share` of the others lie under. There must be at least one, and no NaN.
inline double quantile(std::vector<double> values, double share) {
    const auto nth =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

}  // namespace gt
