#pragma once

#include "texture/trilinear.hpp"

/// A read's exact value, with a range around it that its bounds are known to hold. Bounds visit every cell
/// and level that a device might read. This stays in those that the exact value needs, so it costs little
/// more.
namespace gt {

/// The share of each of a device's errors that an inner range takes. The rest covers our own rounding.
inline constexpr double inner_share = 0.98;

template <class P>
struct WithInner {
    P value;
    Interval<P> inner;
};

/// `reach` is how far the coordinate may lie from `uv`, either way.
template <class Reader, class P>
std::array<WithInner<P>, 4> level_with_inner(const TextureView& view, int level, const Vec2<P>& uv,
                                             const Vec2<P>& reach, const Channels<4>& channels) {
    const Tolerances& device = *view.device;
    const Texture& texture = *view.texture;
    const MipLevel& mip = texture.texels.levels[level];
    const Vec2<P> at = texel_position(view, level, uv);
    const Vec2<P> cell{floor(at.x), floor(at.y)};
    const Vec2<P> in = at - cell;
    const auto within_cell = [&](const P& texels, const P& place) {
        return inner_share * min(texels + device.texel_offset, min(place, 1.0 - place));
    };
    const Vec2<P> half{within_cell(reach.x * static_cast<double>(mip.width), in.x),
                       within_cell(reach.y * static_cast<double>(mip.height), in.y)};
    const auto texel = level_corners<Reader, P>(view, level, channels)(cell.x, cell.y);

    std::array<WithInner<P>, 4> result;
    for (std::size_t c = 0; c < 4; ++c) {
        const std::array<P, 4> t{texel(0, c), texel(1, c), texel(2, c), texel(3, c)};
        const P upper = lerp(t[0], t[1], in.x);
        const P lower = lerp(t[2], t[3], in.x);
        const P value = lerp(upper, lower, in.y);
        // What the box's corners reach at least, whichever way the cell is twisted.
        const P twist = (t[3] - t[2]) - (t[1] - t[0]);
        const P radius = max(
            abs(t[1] - t[0] + in.y * twist) * half.x + (abs(lower - upper) - abs(twist) * half.x) * half.y,
            P(0.0));
        result[c] = {value, {value - radius, value + radius}};

        const double error =
            filter_error(device, is_wide(texture.texels.format), texture.srgb && channels[c] < 3);
        // That of a filter in float is not worth finding the texels' range for.
        if (error + device.filter_relative < 1e-6) continue;
        const Interval<P> texels(min(min(t[0], t[1]), min(t[2], t[3])),
                                 max(max(t[0], t[1]), max(t[2], t[3])));
        result[c].inner = FilterRange<P>{result[c].inner, texels}.with_error(
            inner_share * error / Reader::unit, inner_share * device.filter_relative);
    }
    return result;
}

/// `lod` is usable, and so is all of `lods`, which holds it and passes no whole level.
template <class Reader, class P>
std::array<WithInner<P>, 4> trilinear_with_inner(const TextureView& view, const Vec2<P>& uv,
                                                 const Vec2<P>& reach, const P& lod, const Interval<P>& lods,
                                                 const Channels<4>& channels) {
    int level = static_cast<int>(least_lane(lod));
    std::array<WithInner<P>, 4> result = level_with_inner<Reader>(view, level, uv, reach, channels);
    for (; any(lod > static_cast<double>(level)); ++level) {
        const auto coarser = level_with_inner<Reader>(view, level + 1, uv, reach, channels);
        const P share = saturate(lod - static_cast<double>(level));
        const Interval<P> shares = saturate(lods - static_cast<double>(level));
        for (std::size_t c = 0; c < 4; ++c) {
            auto& [value, inner] = result[c];
            const Interval<P> step(coarser[c].inner.lo - inner.lo, coarser[c].inner.hi - inner.hi);
            value = between(value, coarser[c].value, share);
            inner = {inner.lo + min(step.lo * shares.lo, step.lo * shares.hi),
                     inner.hi + max(step.hi * shares.lo, step.hi * shares.hi)};
        }
    }
    for (std::size_t c = 0; c < 4; ++c) {
        const double decode =
            view.texture->srgb && channels[c] < 3 ? inner_share * view.device->srgb_decode : 0;
        result[c] = {result[c].value * Reader::unit, give_or_take(result[c].inner * Reader::unit, decode)};
    }
    return result;
}

}  // namespace gt
