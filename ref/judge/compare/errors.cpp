#include "judge/compare/errors.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include "core/math/angle.hpp"

namespace gt {
namespace {

constexpr float not_finite_error = std::numeric_limits<float>::infinity();
constexpr float largest_error = std::numeric_limits<float>::max();

/// Totals are kept for fixed runs of pixels and added in order, so the thread count has no say.
constexpr std::size_t run_pixels = 4096;

struct Totals {
    std::int64_t differing = 0;
    std::int64_t not_finite = 0;
    float max = 0;
    double sum = 0;
    double squares = 0;
};

/// Calls `visit(first pixel, pixel count, totals)` for each run, in parallel.
template <class Visit>
ErrorSummary total_over_runs(std::size_t pixels, std::size_t values, Visit visit) {
    std::vector<Totals> runs((pixels + run_pixels - 1) / run_pixels);
    tbb::parallel_for(std::size_t{0}, runs.size(), [&](std::size_t run) {
        visit(run * run_pixels, std::min(run_pixels, pixels - run * run_pixels), runs[run]);
    });
    ErrorSummary summary;
    double squares = 0;
    for (const Totals& run : runs) {
        summary.differing += run.differing;
        summary.not_finite += run.not_finite;
        summary.max = std::max<double>(summary.max, run.max);
        summary.mean += run.sum;
        squares += run.squares;
    }
    const auto count = static_cast<double>(std::max<std::size_t>(values, 1));
    summary.mean /= count;
    summary.rmse = std::sqrt(squares / count);
    return summary;
}

/// Eight sums at a time, which the compiler may not do by itself because it changes the rounding.
void add_sums(std::span<const float> errors, Totals& totals) {
    constexpr std::size_t ways = 8;
    std::array<double, ways> sums{};
    std::array<double, ways> squares{};
    const auto add = [&](std::size_t way, float error) {
        const double finite = error < not_finite_error ? error : 0.0F;
        sums[way] += finite;
        squares[way] += finite * finite;
    };
    std::size_t i = 0;
    for (; i + ways <= errors.size(); i += ways) {
        for (std::size_t way = 0; way < ways; ++way) add(way, errors[i + way]);
    }
    for (; i < errors.size(); ++i) add(0, errors[i]);
    totals.sum = std::accumulate(sums.begin(), sums.end(), totals.sum);
    totals.squares = std::accumulate(squares.begin(), squares.end(), totals.squares);
}

/// Floats that are not negative are ordered as their bits are, and whole numbers vectorize.
void count_errors(std::span<const float> errors, double tolerance, Totals& totals) {
    auto limit = static_cast<float>(std::min<double>(tolerance, largest_error));
    if (limit > tolerance) limit = std::nextafter(limit, 0.0F);
    int differing = 0;
    int not_finite = 0;
    std::int32_t max = 0;
    for (const float error : errors) {
        differing += error > limit ? 1 : 0;
        not_finite += error < not_finite_error ? 0 : 1;
        max = std::max(max, std::bit_cast<std::int32_t>(error < not_finite_error ? error : 0.0F));
    }
    totals.differing = differing;
    totals.not_finite = not_finite;
    totals.max = std::bit_cast<float>(max);
}

/// Infinite where either value is not finite. Returns whether any differ. The loop has no branch, and
/// vectorizes.
bool value_errors(const float* a, const float* b, std::span<float> errors) {
    std::uint32_t any_bits = 0;
    for (std::size_t i = 0; i < errors.size(); ++i) {
        const float gap = std::abs(a[i] - b[i]);
        const float zero_if_finite = a[i] * 0 + b[i] * 0;
        // Finite values may be further apart than a float can say; the bits of such a gap, less 1, are the
        // largest.
        const std::uint32_t overflowed = gap > largest_error ? 1 : 0;
        const auto held = std::bit_cast<float>(std::bit_cast<std::uint32_t>(gap) - overflowed);
        const float marked = held + zero_if_finite;
        errors[i] = marked < not_finite_error ? marked : not_finite_error;
        any_bits |= std::bit_cast<std::uint32_t>(errors[i]);
    }
    return any_bits != 0;
}

float angle_between(const std::array<double, 3>& a, const std::array<double, 3>& b) {
    const double along = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    if (!std::isfinite(along)) return not_finite_error;
    if (a == b) return 0;
    const Vec3d u{a[0], a[1], a[2]};
    const Vec3d v{b[0], b[1], b[2]};
    if (dot(u, u) == 0 || dot(v, v) == 0) return 180;
    return static_cast<float>(degrees_between(u, v));
}

}  // namespace

double ErrorSummary::psnr() const { return -20 * std::log10(rmse); }

LayerErrors measure_errors(const ImageLayer& a, const ImageLayer& b, double tolerance, std::size_t ignored) {
    assert(!a.channels.empty() && a.channels.size() == b.channels.size());
    const std::size_t pixels = a.channels[0]->values.size();
    LayerErrors out{Plane(pixels), {}};
    const auto measure_run = [&](std::size_t first, std::size_t count, Totals& totals) {
        const std::span<float> worst(&out.plane[first], count);
        std::ranges::fill(worst, 0.0F);
        std::array<float, run_pixels> scratch{};
        const std::span<float> errors(scratch.data(), count);
        for (std::size_t c = 0; c < a.channels.size(); ++c) {
            if (!value_errors(&a.channels[c]->values[first], &b.channels[c]->values[first], errors)) continue;
            for (std::size_t i = 0; i < count; ++i) worst[i] = worst[i] > errors[i] ? worst[i] : errors[i];
            add_sums(errors, totals);
        }
        count_errors(worst, tolerance, totals);
    };
    out.summary = total_over_runs(pixels, (pixels - ignored) * a.channels.size(), measure_run);
    return out;
}

Plane error_plane(const ImageLayer& a, const ImageLayer& b) { return measure_errors(a, b).plane; }

Plane angle_plane(const ImageLayer& a, const ImageLayer& b, float centre) {
    assert(a.channels.size() == 3 && b.channels.size() == 3);
    Plane angles(a.channels[0]->values.size());
    tbb::parallel_for(std::size_t{0}, angles.size(), [&](std::size_t i) {
        const auto vector = [&](const ImageLayer& layer) {
            const auto at = [&](int c) { return static_cast<double>(layer.channels[c]->values[i]) - centre; };
            return std::array{at(0), at(1), at(2)};
        };
        angles[i] = angle_between(vector(a), vector(b));
    });
    return angles;
}

ErrorSummary summarise_errors(const Plane& errors, double tolerance, std::size_t ignored) {
    return total_over_runs(errors.size(), errors.size() - ignored,
                           [&](std::size_t first, std::size_t count, Totals& totals) {
                               add_sums({&errors[first], count}, totals);
                               count_errors({&errors[first], count}, tolerance, totals);
                           });
}

}  // namespace gt
