#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace gt {

/// Quantiles of numbers that are not negative, to within 1 %, in fixed memory and whatever their order.
class Histogram {
public:
    void add(float value) { ++bins_[(std::bit_cast<std::uint32_t>(value) & 0x7FFFFFFFU) >> dropped_bits]; }

    void merge(const Histogram& other) {
        std::transform(bins_.begin(), bins_.end(), other.bins_.begin(), bins_.begin(), std::plus());
    }

    /// The least value that `share` of all do not exceed, rounded down; 0 if there are none.
    double quantile(double share) const {
        const double wanted = share * std::accumulate(bins_.begin(), bins_.end(), 0.0);
        std::uint32_t bin = 0;
        for (double seen = bins_[0]; seen < wanted; seen += bins_[bin]) ++bin;
        return std::bit_cast<float>(bin << dropped_bits);
    }

private:
    static constexpr int dropped_bits = 16;  // A bin is a float's exponent and first 7 mantissa bits.
    std::vector<std::uint32_t> bins_ = std::vector<std::uint32_t>(std::size_t{1} << (31 - dropped_bits));
};

}  // namespace gt
