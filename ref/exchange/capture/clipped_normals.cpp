#include "exchange/capture/clipped_normals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "image/transfer.hpp"

namespace gt {
namespace {

/// Shares of the pixels that are not black.
struct NormalCensus {
    double whole = 0;    // Of unit length as they stand.
    double cut = 0;      // Shorter, with a component that is 0.
    double topped = 0;   // With two components that are 1.
    bool signs = false;  // Some component is negative.
};

NormalCensus take_census(std::span<const Channel> channels, Transfer curve) {
    // Rounding moves a length by up to 0.016 in 8-bit sRGB, and by 0.002 in a 10-bit G-buffer.
    const double tolerance = channels[0].precision.kind == Precision::Kind::floating ? 0.005 : 0.03;
    const std::size_t pixels = channels[0].values.size();
    NormalCensus census;
    double drawn = 0;
    for (std::size_t i = 0; i < pixels; i += pixels / 65536 + 1) {
        std::array<double, 3> n{};
        for (std::size_t c = 0; c < 3; ++c) n[c] = decode_value({{}, curve}, channels[c].values[i]);
        const double size = std::hypot(n[0], n[1], n[2]);
        if (!(size > 0)) continue;
        ++drawn;
        census.signs = census.signs || std::ranges::min(n) < 0;
        census.whole += std::abs(size - 1) <= tolerance ? 1 : 0;
        census.cut += size < 1 - tolerance && std::ranges::min(n) == 0 ? 1 : 0;
        census.topped +=
            std::ranges::count_if(n, [](double x) { return std::abs(x - 1) < 1e-6; }) >= 2 ? 1 : 0;
    }
    for (double* share : {&census.whole, &census.cut, &census.topped}) *share /= std::max(drawn, 1.0);
    return census;
}

}  // namespace

std::string clipped_normals(std::span<const Channel> channels, bool decodes) {
    for (const Transfer curve : {Transfer::linear, channels[0].transfer}) {
        const NormalCensus census = take_census(channels, curve);
        if (census.signs) break;
        if (census.cut > 0.01 && census.cut + census.whole > 0.9) {
            return fmt::format(
                "the normals were clamped at 0: {:.0f}% have lost a negative component. A post-process "
                "material's "
                "emissive output does that; have it output (n + 1) / 2",
                100 * census.cut);
        }
        // No unit vector has two components of 1, signed or as (n + 1) / 2.
        if (!decodes && census.topped > 0.25) {
            return fmt::format(
                "the normals were brightened and clipped at 1 on {:.0f}% of the pixels, and cannot be "
                "recovered. Some "
                "HighResShot dumps hold 2.5 (n + 1) / 2; write HDR, or use Movie Render Queue",
                100 * census.topped);
        }
    }
    return {};
}

}  // namespace gt
