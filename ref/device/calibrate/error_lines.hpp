#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "core/math/scalar.hpp"

namespace gt::gl {

/// Finds a bound of the form absolute + slope * spread for errors that grow with some spread of values.
class ErrorLines {
public:
    static constexpr std::size_t slopes = 121;
    static constexpr double slope(std::size_t index) { return static_cast<double>(index) / 2000; }

    void add(double spread, double error) {
        if (error <= absolute_.back()) return;  // The steepest line has the least.
        for (std::size_t i = 0; i < slopes; ++i) absolute_[i] = max(absolute_[i], error - slope(i) * spread);
    }

    /// The least that covers every error, with that slope.
    double absolute(std::size_t index) const { return absolute_[index]; }

    /// The one slope that makes their bounds least, in sum, where the spread is an eighth of the range.
    static std::size_t best_slope(std::span<const ErrorLines> all) {
        std::array<double, slopes> cost{};
        for (const ErrorLines& lines : all) {
            for (std::size_t i = 0; i < slopes; ++i) cost[i] += lines.absolute(i) + slope(i) / 8;
        }
        return static_cast<std::size_t>(std::ranges::min_element(cost) - cost.begin());
    }

private:
    std::array<double, slopes> absolute_{};
};

}  // namespace gt::gl
