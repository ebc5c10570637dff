#include "image/normal_encoding.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "core/math/functions.hpp"
#include "core/math/median.hpp"
#include "image/transfer.hpp"

namespace gt {
namespace {

/// 8-bit rounding moves a length by at most 0.016, at the top of the sRGB curve. Under a wrong encoding a
/// normal near an axis is 0.19 or more off.
constexpr double unit_length_tolerance = 0.03;

using StoredVector = std::array<double, 3>;

/// A few thousand pixels, less those that are sky: not finite, or black or grey, which is what a cleared
/// target or a zero vector becomes under each encoding.
std::vector<StoredVector> sample_vectors(const ImageLayer& layer) {
    constexpr std::size_t wanted = 4096;
    const std::size_t pixels = layer.channels[0]->values.size();
    const auto at = [&](std::size_t i) {
        return StoredVector{layer.channels[0]->values[i], layer.channels[1]->values[i],
                            layer.channels[2]->values[i]};
    };
    const auto drawn = [](const StoredVector& v) {
        return std::isfinite(v[0] + v[1] + v[2]) && (v[0] != v[1] || v[1] != v[2]);
    };
    std::size_t count = 0;
    for (std::size_t i = 0; i < pixels; ++i) count += drawn(at(i)) ? 1 : 0;
    std::vector<StoredVector> sample;
    const std::size_t stride = count / wanted + 1;
    for (std::size_t i = 0, wait = 0; i < pixels; ++i) {
        if (!drawn(at(i))) continue;
        if (wait == 0) sample.push_back(at(i));
        wait = (wait == 0 ? stride : wait) - 1;
    }
    return sample;
}

double median_length_error(const std::vector<StoredVector>& sample, const Encoding& encoding) {
    std::vector<double> errors;
    for (const StoredVector& stored : sample) {
        double squared = 0;
        for (const double value : stored) squared += square(decode_value(encoding, value));
        errors.push_back(abs(sqrt(squared) - 1));
    }
    return upper_median(errors);
}

}  // namespace

UnitLengthTest test_unit_length(const ImageLayer& layer) {
    const std::vector<StoredVector> sample = sample_vectors(layer);
    if (sample.empty()) return {};
    UnitLengthTest best{std::nullopt, std::numeric_limits<double>::infinity()};
    using enum Transfer;
    const Precision p = layer.channels[0]->precision;
    for (const Encoding& encoding : {Encoding{p}, Encoding{p, linear, 2, -1}, Encoding{p, srgb, 2, -1},
                                     Encoding{p, gamma22, 2, -1}, Encoding{p, inverse_srgb, 2, -1}}) {
        // On flat ground gamma 2.2 differs from sRGB by less than one code, so the rarer must win clearly.
        const double handicap = encoding.curve == gamma22 ? 0.001 : 0;
        const double error = median_length_error(sample, encoding);
        if (error + handicap < best.length_error) best = {encoding, error};
    }
    if (best.length_error > unit_length_tolerance) best.encoding.reset();
    return best;
}

}  // namespace gt
