#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/math/angle.hpp"
#include "core/math/vec.hpp"

namespace gt {

/// For correlating errors: roots keep a few pixels on an edge from deciding.
inline double softened(double x) { return std::copysign(std::sqrt(std::abs(x)), x); }

/// Of linear Rec. 709 colour.
inline double relative_luminance(const Rgb<double>& c) { return 0.2126 * c.x + 0.7152 * c.y + 0.0722 * c.z; }

/// The value that `share` of the others lie under. There must be at least one, and no NaN.
inline double quantile(std::vector<double> values, double share) {
    const auto nth =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// The distance between half floats of this size.
inline double half_step_at(double value) { return std::ldexp(1.0, std::max(std::ilogb(value), -14) - 10); }

/// With a half float's 11 bits: the nearest, or the next towards 0.
inline double as_half(double value, bool truncated) {
    if (value == 0 || !std::isfinite(value)) return value;
    const double step = half_step_at(value);
    return step * (truncated ? std::trunc(value / step) : std::nearbyint(value / step));
}

/// Pearson's, of pairs that are added one at a time. Those that are not finite are left out.
class Correlation {
public:
    void add(double x, double y) {
        if (!std::isfinite(x + y)) return;
        count_ += 1;
        const double dx = x - mean_x_;
        const double dy = y - mean_y_;
        mean_x_ += dx / count_;
        mean_y_ += dy / count_;
        xx_ += dx * (x - mean_x_);
        xy_ += dx * (y - mean_y_);
        yy_ += dy * (y - mean_y_);
    }

    /// 0 for under 100 pairs, which may agree by chance.
    double value() const { return count_ >= 100 && xx_ * yy_ > 0 ? xy_ / std::sqrt(xx_ * yy_) : 0; }

private:
    double count_ = 0, mean_x_ = 0, mean_y_ = 0, xx_ = 0, xy_ = 0, yy_ = 0;
};

}  // namespace gt
