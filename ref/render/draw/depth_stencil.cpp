#include "render/draw/depth_stencil.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "core/split_mix.hpp"

namespace gt {
namespace {

/// The number of a Comparison has a bit for each of these under which it holds.
constexpr unsigned if_less = 1, if_equal = 2, if_greater = 4;

const Interval<double> no_values(std::numeric_limits<double>::infinity(),
                                 -std::numeric_limits<double>::infinity());

unsigned orders_of(const Interval<double>& a, const Interval<double>& b) {
    return (a.lo < b.hi ? if_less : 0) | (a.lo <= b.hi && b.lo <= a.hi ? if_equal : 0) |
           (a.hi > b.lo ? if_greater : 0);
}

Chance chance_under(Comparison test, unsigned orders) {
    const unsigned holding = static_cast<unsigned>(test) & orders;
    return holding == orders ? Chance::surely : holding != 0 ? Chance::maybe : Chance::no;
}

int after_operation(StencilOperation operation, const StencilFace& face, int held) {
    const std::array results{held,  0,        face.reference, std::min(held + 1, 255), std::max(held - 1, 0),
                             ~held, held + 1, held - 1};
    return (results.at(static_cast<std::size_t>(operation)) & face.write_mask) | (held & ~face.write_mask);
}

}  // namespace

Chance chance_of(Comparison test, const Interval<double>& a, const Interval<double>& b) {
    return chance_under(test, orders_of(a, b));
}

/// Vulkan, "Depth Bias Computation". A device may take the gradient's length or its larger part for the
/// slope, and up to two steps of a fixed-point buffer for the unit.
DepthStencilTest::Range DepthStencilTest::bias_of(const DepthBias& bias,
                                                  const ScreenTriangle& triangle) const {
    if (bias == DepthBias{}) return 0;
    const auto& [v0, v1, v2] = triangle.vertices;
    const auto [start, scale] = setup_.line;
    const ScreenPlane plane = triangle.plane(scale * v0.nearness, scale * v1.nearness, scale * v2.nearness);
    Range slope = max(abs(plane.dx), abs(plane.dy));
    Range unit = std::ldexp(1.0, -setup_.depth_bits);
    if (setup_.depth_bits == 32) {
        const double deepest =
            start + max(scale * v0.nearness, max(scale * v1.nearness, scale * v2.nearness));
        unit = std::ldexp(1.0, std::ilogb(max(deepest, 0x1p-126)) - 23);
    }
    if (projection_.has_tolerances()) {
        const double error = plane.slope() * (triangle.spread() - 1);
        slope = {max(slope.lo - error, 0), std::hypot(plane.dx, plane.dy) + error};
        unit = {setup_.depth_bits == 32 ? unit.lo / 2 : unit.lo, 2 * unit.hi};
    }
    const Range sum = slope * bias.slope + unit * bias.constant;
    return bias.clamp > 0 ? min(sum, Range(bias.clamp)) : bias.clamp < 0 ? max(sum, Range(bias.clamp)) : sum;
}

DepthStencilTest::Range DepthStencilTest::depth_of(const Covering& covering) const {
    if (!std::isfinite(covering.nearness.hi - covering.nearness.lo)) return {0, 1};
    Range depth = Range(setup_.line.start) + covering.nearness * setup_.line.scale +
                  bias_of(state_.depth_bias, triangles_[covering.fragment.triangle]);
    if (projection_.has_tolerances())
        depth = give_or_take(depth, std::ldexp(1.0, -std::min(setup_.depth_bits, 24)));
    return clamp(depth, 0, 1);
}

std::uint64_t DepthStencilTest::surface_of(std::span<const Covering> group) const {
    std::uint64_t sum = 0;
    for (const Covering& covering : group) {
        std::uint64_t hash = setup_.placing;
        for (const ScreenVertex& v : triangles_[covering.fragment.triangle].vertices) {
            hash = split_mix(hash + std::bit_cast<std::uint64_t>(std::array{v.x, v.y}));
            hash = split_mix(hash + std::bit_cast<std::uint64_t>(v.nearness));
        }
        sum += hash;
    }
    return sum;
}

Chance DepthStencilTest::test_depth(const Covering& covering, const Range& depth, bool same_surface,
                                    const DepthStencil& pixel) const {
    const double step =
        std::ldexp(setup_.depth_bits == 32 ? pixel.depth.hi : 1, -std::min(setup_.depth_bits, 24));
    if (!projection_.has_tolerances()) {
        const bool tied = !setup_.open_ties && abs(depth.lo - pixel.depth.lo) <= step / 2;
        return chance_under(setup_.depth_test, tied ? if_equal : orders_of(depth, pixel.depth));
    }
    unsigned orders = orders_of(depth, pixel.depth);
    if (same_surface && !setup_.open_ties && pixel.bias == state_.depth_bias) {
        orders = if_equal;
    } else if (same_surface && !setup_.open_ties) {
        // Rounding keeps the order of the two biases, but may lose a small difference; so may clamping.
        const ScreenTriangle& triangle = triangles_[covering.fragment.triangle];
        const Range lead = bias_of(state_.depth_bias, triangle) - bias_of(pixel.bias, triangle);
        const bool may_tie = abs(lead).lo <= 2 * step || depth.lo == 0 || depth.hi == 1;
        orders &= orders_of(lead, 0) | (may_tie ? if_equal : 0);
    }
    return chance_under(setup_.depth_test, orders);
}

/// Adds to `after` all that the fragment may leave in the stencil.
Chance DepthStencilTest::test_stencil(const Covering& covering, Chance depth_passes, const Range& before,
                                      Range& after) const {
    if (!state_.uses_stencil()) {
        after = before;
        return Chance::surely;
    }
    const ScreenTriangle& triangle = triangles_[covering.fragment.triangle];
    const bool either_face = projection_.has_tolerances() && triangle.is_sliver();
    const bool front = faces_front(triangle, projection_) != setup_.inside_out;
    bool passes = false;
    bool fails = false;
    for (const StencilFace* face : {&state_.stencil_front, &state_.stencil_back}) {
        if (!either_face && front != (face == &state_.stencil_front)) continue;
        for (int held = static_cast<int>(before.lo); held <= before.hi; ++held) {
            const auto leave = [&](StencilOperation operation) {
                after = hull(after, Range(after_operation(operation, *face, held)));
            };
            const bool holds = chance_of(face->test, face->reference & face->read_mask,
                                         held & face->read_mask) != Chance::no;
            (holds ? passes : fails) = true;
            if (!holds) leave(face->fail);
            if (holds && depth_passes != Chance::surely) leave(face->depth_fail);
            if (holds && depth_passes != Chance::no) leave(face->pass);
        }
    }
    return !passes ? Chance::no : fails ? Chance::maybe : Chance::surely;
}

void DepthStencilTest::run(std::span<const Covering> group, std::span<Chance> chances,
                           DepthStencil& pixel) const {
    const std::uint64_t surface = projection_.has_tolerances() && group[0].sure ? surface_of(group) : 0;
    const bool same_surface = surface != 0 && surface == pixel.surface;
    Range stencil = group[0].sure ? no_values : pixel.stencil;
    Range reached = no_values;  // The depths of all that meet the depth test.
    Range written = no_values;
    bool all_tested = group[0].sure;
    bool all_pass = group[0].sure;
    for (std::size_t i = 0; i < group.size(); ++i) {
        if (chances[i] != Chance::surely) stencil = hull(stencil, pixel.stencil);
        if (chances[i] == Chance::no) {
            all_tested = all_pass = false;
            continue;
        }
        const Range depth = depth_of(group[i]);
        const Chance by_depth = test_depth(group[i], depth, same_surface, pixel);
        chances[i] = std::min(chances[i], test_stencil(group[i], by_depth, pixel.stencil, stencil));
        all_tested = all_tested && chances[i] == Chance::surely;
        reached = hull(reached, depth);
        chances[i] = std::min(chances[i], by_depth);
        all_pass = all_pass && chances[i] == Chance::surely;
        if (chances[i] != Chance::no) written = hull(written, depth);
    }
    pixel.stencil = stencil;
    if (!setup_.depth_write || written.lo > written.hi) return;
    if (all_pass) {
        pixel = {written, stencil, surface, state_.depth_bias};
        return;
    }
    if (same_surface && pixel.bias == state_.depth_bias) return;
    pixel.surface = 0;
    pixel.depth = hull(pixel.depth, written);
    // Whichever way such a test goes, it leaves the lesser or the greater depth.
    const unsigned direction = static_cast<unsigned>(setup_.depth_test) & ~if_equal;
    if (all_tested && direction == if_less) pixel.depth.hi = min(pixel.depth.hi, reached.hi);
    if (all_tested && direction == if_greater) pixel.depth.lo = max(pixel.depth.lo, reached.lo);
}

}  // namespace gt
