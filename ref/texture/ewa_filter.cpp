#include "texture/ewa_filter.hpp"

#include <bit>
#include <numbers>
#include <vector>

namespace gt {
namespace {

using EwaRange = Interval<double>;
using EwaResult = std::array<FilterRange<double>, 4>;

constexpr double most_ewa_texels = 1024;
constexpr int weight_steps = 1023;

/// The weight exp(-2 r^2) at r^2 = i / weight_steps, and 0 past the table.
double ewa_weight(double i) {
    static const auto table = [] {
        std::array<double, weight_steps + 1> weights{};
        for (int k = 0; k <= weight_steps; ++k)
            weights[k] = exp2(-2 * std::numbers::log2e * k / weight_steps);
        return weights;
    }();
    return i < weight_steps + 1 ? table[static_cast<std::size_t>(max(i, 0))] : 0;
}

/// r^2 = a x^2 + b x y + c y^2 is 1 on the ellipse of the derivatives, with one texel added in quadrature.
struct EwaEllipse {
    double a, b, c;
    double area;
    double stretch;  // The derivatives' ranges change r by at most this share.

    explicit EwaEllipse(const Gradients<EwaRange>& g) {
        const Vec2d ddx{middle(g.ddx.x), middle(g.ddx.y)};
        const Vec2d ddy{middle(g.ddy.x), middle(g.ddy.y)};
        const double uu = square(ddx.x) + square(ddy.x) + 1;
        const double vv = square(ddx.y) + square(ddy.y) + 1;
        const double uv = ddx.x * ddx.y + ddy.x * ddy.y;
        const double determinant = uu * vv - square(uv);
        a = vv / determinant;
        b = -2 * uv / determinant;
        c = uu / determinant;
        area = std::numbers::pi * sqrt(determinant);
        // In the ellipse's own measure, singular values move by no more than the change's Frobenius norm.
        stretch = sqrt(square(radius_of(g.ddx)) + square(radius_of(g.ddy)));
    }

    double radius_at(double x, double y) const { return sqrt(max(a * x * x + b * x * y + c * y * y, 0)); }

    /// From a box's middle to its furthest corner.
    double radius_of(const Vec2<EwaRange>& box) const {
        const double x = (box.x.hi - box.x.lo) / 2;
        const double y = (box.y.hi - box.y.lo) / 2;
        return radius_at(x, b < 0 ? -y : y);
    }
};

struct WeightedTexel {
    EwaRange weight;
    std::array<EwaRange, 4> value;
};

/// The mean moves from its middle value by the weighted sum of the texels' distances from that.
std::optional<EwaResult> weighted_mean(const std::vector<WeightedTexel>& texels) {
    EwaRange total = 0.0;
    Texel centre{};
    for (const auto& [weight, value] : texels) {
        total = total + weight;
        for (int c = 0; c < 4; ++c) centre[c] += middle(weight) * middle(value[c]);
    }
    if (total.lo <= 0) return std::nullopt;
    EwaResult result;
    for (int c = 0; c < 4; ++c) {
        centre[c] /= middle(total);
        EwaRange pull = 0.0;
        result[c].texels = texels[0].value[c];
        for (const auto& [weight, value] : texels) {
            pull = pull + weight * (value[c] - centre[c]);
            result[c].texels = hull(result[c].texels, value[c]);
        }
        // The device rounds two float32 sums once a texel, so even a constant region is not exact.
        const double rounding =
            2 * static_cast<double>(texels.size() + 1) * float_unit * abs(result[c].texels).hi;
        result[c] = {give_or_take(centre[c] + pull / total, rounding),
                     give_or_take(result[c].texels, rounding)};
    }
    return result;
}

template <class TexelAt>
std::optional<EwaResult> ewa_on_level(const Vec2<EwaRange>& at, const EwaEllipse& ellipse,
                                      const TexelAt& texel) {
    const Vec2d centre{middle(at.x), middle(at.y)};
    const double shift = ellipse.radius_of(at);
    const double reach = (1 + ellipse.stretch) * (1 + 1.0 / weight_steps) + shift;
    const bool walkable = ellipse.stretch < 0.5 && ellipse.area * square(reach) < most_ewa_texels &&
                          abs(centre.x) + abs(centre.y) < 1e12;
    if (!walkable) return std::nullopt;

    std::vector<WeightedTexel> texels;
    texels.reserve(static_cast<std::size_t>(ellipse.area * square(reach)) + 16);
    const double narrowing = ellipse.c - square(ellipse.b) / (4 * ellipse.a);
    const double half_height = reach / sqrt(narrowing);
    const double top = std::ceil(centre.y - half_height);
    for (int j = 0; top + j <= centre.y + half_height; ++j) {
        const double y = top + j - centre.y;
        const double row_centre = centre.x - ellipse.b * y / (2 * ellipse.a);
        const double half_width = sqrt(max(square(reach) - narrowing * y * y, 0) / ellipse.a);
        const double left = std::ceil(row_centre - half_width);
        for (int i = 0; left + i <= row_centre + half_width; ++i) {
            const double radius = ellipse.radius_at(left + i - centre.x, y);
            const double near = max(radius - shift, 0) / (1 + ellipse.stretch);
            const double far = (radius + shift) / (1 - ellipse.stretch);
            // The device sums the index along each row in float32, so it may be one off.
            const EwaRange weight(ewa_weight(weight_steps * far * far + 1),
                                  ewa_weight(weight_steps * near * near - 1));
            if (weight.hi > 0) texels.push_back({weight, texel(left + i, top + j)});
        }
    }
    return weighted_mean(texels);
}

}  // namespace

Interval<double> ewa_lod(const Gradients<Interval<double>>& gradients) {
    const auto squared = [](const Vec2<EwaRange>& v) { return square(v.x) + square(v.y); };
    return 0.5 * log2(max(min(squared(gradients.ddx), squared(gradients.ddy)), EwaRange(1e-300)));
}

std::optional<EwaResult> ewa_filter_range(const AnisotropicRead<double>& read, const Addressing& address,
                                          const Tolerances& device, const AddressedTexel& texel) {
    // The device's log2 is exact at whole levels, which is all that matters unless the bias has a fraction.
    EwaRange lod = give_or_take(ewa_lod(read.gradients), device.anisotropy.lod_levels) + read.bias;
    if (floor(read.bias.lo) != read.bias.hi) lod = with_lod_margin(lod, device);
    const EwaRange levels = clamp(floor(clamp(lod, read.min_lod, read.max_lod)), 0, read.levels - 1);

    // It fetches each texel by a point sample at the texel's corner, which may round to the one before.
    const auto may_slip = [](int size, Address mode) {
        return !std::has_single_bit(static_cast<unsigned>(size)) || mode == Address::mirror ? 1 : 0;
    };
    const int slip_x = may_slip(read.width, address.u);
    const int slip_y = may_slip(read.height, address.v);

    std::optional<EwaResult> all;
    for (auto level = static_cast<int>(levels.lo); level <= levels.hi; ++level) {
        const double scale = 1.0 / (1 << level);  // Even where the level's size was rounded down.
        const Vec2<EwaRange> at{read.uv.x * (read.width * scale) - 0.5,
                                read.uv.y * (read.height * scale) - 0.5};
        auto range =
            ewa_on_level(at, EwaEllipse(read.gradients.scaled({scale, scale})), [&](double x, double y) {
                std::array<EwaRange, 4> value = texel(level, x, y);
                for (int k = 1; k < (1 + slip_x) * (1 + slip_y); ++k) {
                    const int back = k / (1 + slip_x);
                    const std::array<EwaRange, 4> other = texel(level, x - k % (1 + slip_x), y - back);
                    for (int c = 0; c < 4; ++c) value[c] = hull(value[c], other[c]);
                }
                return value;
            });
        if (!range) return std::nullopt;
        for (int c = 0; all && c < 4; ++c) (*range)[c] = hull((*range)[c], (*all)[c]);
        all = range;
    }
    return all;
}

}  // namespace gt
