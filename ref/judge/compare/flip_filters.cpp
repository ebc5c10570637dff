#include "judge/compare/flip_filters.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gt {
namespace {

using std::numbers::pi;
using Taps = std::vector<double>;

template <class Tap>
Taps taps_of(int radius, Tap tap) {
    Taps taps;
    for (int i = 0; i <= radius; ++i) taps.push_back(tap(i));
    return taps;
}

/// Over both sides of an even kernel.
double sum_of_sign(const Taps& taps, double sign) {
    double sum = 0;
    for (std::size_t i = 0; i < taps.size(); ++i) sum += std::max(sign * taps[i], 0.0) * (i == 0 ? 1 : 2);
    return sum;
}

/// The positive taps come to sum to 1, and the negative ones to -1.
FlipKernel balanced(FlipKernel::Shape shape, const Taps& taps) {
    const double sides =
        shape == FlipKernel::Shape::slope ? 2 : 1;  // An odd kernel's other side has the other sign.
    FlipKernel kernel{shape, {}};
    for (const double tap : taps) {
        kernel.taps.push_back(
            tap == 0 ? 0 : static_cast<float>(sides * tap / sum_of_sign(taps, tap > 0 ? 1 : -1)));
    }
    // Taps below the last bit of a float change nothing.
    while (kernel.taps.size() > 1 && std::abs(kernel.taps.back()) < 1e-9F) kernel.taps.pop_back();
    return kernel;
}

}  // namespace

FlipFilters::FlipFilters(double pixels_per_degree) {
    const int colour_radius =
        static_cast<int>(std::ceil(3 * pixels_per_degree * std::sqrt(0.04 / (2 * pi * pi))));
    const auto sensitivity = [&](double width) {
        return taps_of(colour_radius,
                       [&](int i) { return std::exp(-std::pow(pi * i / pixels_per_degree, 2) / width); });
    };
    const auto mass = [&](double gain, double width) {
        return gain * std::sqrt(pi / width) * std::pow(sum_of_sign(sensitivity(width), 1), 2);
    };
    luminance = balanced(FlipKernel::Shape::blur, sensitivity(0.0047));
    red_green = balanced(FlipKernel::Shape::blur, sensitivity(0.0053));
    blue_yellow_wide = balanced(FlipKernel::Shape::blur, sensitivity(0.04));
    blue_yellow_narrow = balanced(FlipKernel::Shape::blur, sensitivity(0.025));
    wide_share = static_cast<float>(mass(34.1, 0.04) / (mass(34.1, 0.04) + mass(13.5, 0.025)));

    const double sigma = 0.082 * pixels_per_degree / 2;
    const int radius = static_cast<int>(std::ceil(3 * sigma));
    const auto gaussian = [&](int i) { return std::exp(-i * i / (2 * sigma * sigma)); };
    smooth = balanced(FlipKernel::Shape::blur, taps_of(radius, gaussian));
    slope = balanced(FlipKernel::Shape::slope, taps_of(radius, [&](int i) { return -i * gaussian(i); }));
    curvature = balanced(FlipKernel::Shape::curvature,
                         taps_of(radius, [&](int i) { return (i * i / (sigma * sigma) - 1) * gaussian(i); }));
}

int FlipFilters::margin() const {
    return std::max({blue_yellow_wide.radius(), smooth.radius(), curvature.radius(), slope.radius()});
}

}  // namespace gt
