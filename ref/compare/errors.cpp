#include "compare/errors.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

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

void add_sums(std::span<const float> errors, Totals& totals) {
    double sum = 0;
    double squares = 0;
    for (const float error : errors) {
        const double finite = error < not_finite_error ? error : 0.0F;
        sum += finite;
        squares += finite * finite;
    }
    totals.sum += sum;
    totals.squares += squares;
}

void add_counts(std::span<const float> errors, double tolerance, Totals& totals) {
    Totals local = totals;
    for (const float error : errors) {
        local.differing += error > tolerance ? 1 : 0;
        local.not_finite += error < not_finite_error ? 0 : 1;
        local.max = std::max(local.max, error < not_finite_error ? error : 0.0F);
    }
    totals = local;
}

float value_error(float a, float b) {
    const float error = std::min(std::abs(a - b), largest_error);  // Finite values may be further apart.
    return std::abs(a) <= largest_error && std::abs(b) <= largest_error ? error : not_finite_error;
}

float angle_between(const std::array<double, 3>& a, const std::array<double, 3>& b) {
    const double along = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    if (!std::isfinite(along)) return not_finite_error;
    if (a == b) return 0;
    const std::array<double, 3> across{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                                       a[0] * b[1] - a[1] * b[0]};
    const double sine = std::sqrt(across[0] * across[0] + across[1] * across[1] + across[2] * across[2]);
    if (sine == 0 && along == 0) return 180;
    return static_cast<float>(std::atan2(sine, along) * 180 / std::numbers::pi);  // acos is blind near 0.
}

}  // namespace

double ErrorSummary::psnr() const { return -20 * std::log10(rmse); }

LayerErrors measure_errors(const ImageLayer& a, const ImageLayer& b, double tolerance, std::size_t ignored) {
    assert(!a.channels.empty() && a.channels.size() == b.channels.size());
    LayerErrors out{Plane(a.channels[0]->values.size()), {}};
    const std::size_t pixels = out.plane.size();
    out.summary =
        total_over_runs(pixels, (pixels - ignored) * a.channels.size(),
                        [&](std::size_t first, std::size_t count, Totals& totals) {
                            const std::span<float> worst(&out.plane[first], count);
                            std::ranges::fill(worst, 0.0F);
                            std::array<float, run_pixels>
                                errors;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below.
                            for (std::size_t c = 0; c < a.channels.size(); ++c) {
                                const float* from_a = &a.channels[c]->values[first];
                                const float* from_b = &b.channels[c]->values[first];
                                for (std::size_t i = 0; i < count; ++i) {
                                    errors[i] = value_error(from_a[i], from_b[i]);
                                    worst[i] = std::max(worst[i], errors[i]);
                                }
                                add_sums({errors.data(), count}, totals);
                            }
                            add_counts(worst, tolerance, totals);
                        });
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
                               add_counts({&errors[first], count}, tolerance, totals);
                           });
}

}  // namespace gt
