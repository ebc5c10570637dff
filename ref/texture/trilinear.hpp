#pragma once

#include "texture/bilinear.hpp"
#include "texture/level_reader.hpp"

/// Filtering across a mip chain, at a usable level of detail. Levels are walked in step for all lanes.
namespace gt {

/// Wrap, clamp or mirror, along each axis.
struct Addressing {
    Address u, v;

    Addressing(Address both = Address::wrap) : u(both), v(both) {}
    Addressing(Address along_u, Address along_v) : u(along_u), v(along_v) {}
};

/// A device may hold a texel position in 32 bits with 8 of fraction (D3D11.3 7.18.8 asks for only 16.8). Past
/// this that overflows, as llvmpipe's does, and any texel may be read.
inline constexpr double farthest_texel = 0x1p23;

/// A texture and how to read it.
struct TextureView {
    const Texture* texture = nullptr;
    const Tolerances* device = nullptr;
    Addressing address;
    Filter filter = Filter::trilinear;
    double min_lod = 0;
    double max_lod = 1000;
};

template <class Reader, class Real, std::size_t N>
auto level_corners(const TextureView& view, int level, const Channels<N>& channels) {
    return [&view, level, &channels](const PointOf<Real>& x, const PointOf<Real>& y) {
        const MipLevel& mip = view.texture->texels.levels[level];
        auto columns = address_pair(x, mip.width, view.address.u);
        auto rows = address_pair(y, mip.height, view.address.v);
        if (view.filter == Filter::point) {
            columns[1] = columns[0];
            rows[1] = rows[0];
        }
        return Reader::template read<Real>(*view.texture, level, columns, rows, channels, *view.device);
    };
}

/// D3D11.3 7.18.7 and 7.18.8.
template <class Real>
Vec2<Real> texel_position(const TextureView& view, int level, const Vec2<Real>& uv) {
    const MipLevel& mip = view.texture->texels.levels[level];
    const double centre = view.filter == Filter::point ? 0.0 : 0.5;
    return {give_or_take(uv.x * static_cast<double>(mip.width) - centre, view.device->texel_offset),
            give_or_take(uv.y * static_cast<double>(mip.height) - centre, view.device->texel_offset)};
}

/// D3D11.3 7.18.10.
template <class Real>
Real usable_lod(const Real& lod, Filter filter, int levels) {
    return clamp(filter == Filter::trilinear ? lod : floor(lod + 0.5), 0, levels - 1);
}

template <class Real>
Real usable_lod(const TextureView& view, const Real& lod) {
    return usable_lod(clamp(lod, view.min_lod, view.max_lod), view.filter,
                      static_cast<int>(view.texture->texels.levels.size()));
}

/// Exact at both ends, so that a lane's bits do not depend on the levels that others read.
template <class P>
P between(const P& finer, const P& coarser, const P& share) {
    return select(share < 1.0, lerp(finer, coarser, share), coarser);
}

/// Mixes what `read(level)` gives on the levels around a usable LOD.
template <std::size_t N, class P, class Read>
std::array<P, N> mix_levels(const P& lod, const Read& read) {
    std::array<P, N> result{};
    const int first = any(lod > 0.0) ? static_cast<int>(least_lane(lod)) : 0;
    for (int level = first;; ++level) {
        const std::array<P, N> value = read(level);
        if (level == first) {
            result = value;
        } else {
            const P share = saturate(lod - (level - 1.0));
            for (std::size_t c = 0; c < N; ++c) result[c] = between(result[c], value[c], share);
        }
        if (!any(lod > static_cast<double>(level))) break;
    }
    return result;
}

template <class Reader, std::size_t N, class P>
std::array<P, N> trilinear(const TextureView& view, const Vec2<P>& uv, const P& lod,
                           const Channels<N>& channels) {
    std::array<P, N> result = mix_levels<N>(lod, [&](int level) {
        return bilinear<N>(texel_position(view, level, uv), level_corners<Reader, P>(view, level, channels));
    });
    for (P& value : result) value = value * Reader::unit;
    return result;
}

/// One level's range, for the lanes that need it. A box too wide to walk gives the whole texture's range.
template <class Reader, std::size_t N, class P, class Mask>
std::array<FilterRange<P>, N> level_range(const TextureView& view, int level, const Vec2<Interval<P>>& uv,
                                          const Mask& needed, const Channels<N>& channels) {
    Vec2<Interval<P>> at = texel_position(view, level, uv);
    const Mask walkable = at.x.hi - at.x.lo < widest_filter_box && at.y.hi - at.y.lo < widest_filter_box &&
                          max(abs(at.x).hi, abs(at.y).hi) < farthest_texel;
    for (Interval<P>* x : {&at.x, &at.y}) {
        *x = {select(needed && walkable, x->lo, P(0.0)), select(needed && walkable, x->hi, P(0.0))};
    }
    auto range = bilinear_range<N>(at, level_corners<Reader, Interval<P>>(view, level, channels));
    if (any(needed && !walkable)) {
        const Maybe<Mask> walked{walkable, !walkable};
        for (std::size_t c = 0; c < N; ++c) {
            const Interval<P> all(view.texture->low[channels[c]] / Reader::unit,
                                  view.texture->high[channels[c]] / Reader::unit);
            range[c] = {select(walked, range[c].value, all), select(walked, range[c].texels, all)};
        }
    }
    return range;
}

/// Between two levels the result is linear in the LOD, so its extremes lie at the ends of each stretch.
/// `read(level, needed)` gives a level's ranges in the lanes that need them.
template <std::size_t N, class P, class Read>
std::array<FilterRange<P>, N> mix_levels(const Interval<P>& lod, const Read& read) {
    std::array<FilterRange<P>, N> result{};
    std::array<FilterRange<P>, N> finer{};
    const int first = static_cast<int>(least_lane(lod.lo));
    for (int level = first;; ++level) {
        const auto needed = lod.lo < level + 1.0 && lod.hi > level - 1.0;
        const auto here = read(level, needed);
        if (level == first) {
            result = here;
        } else {
            const Interval<P> share = saturate(lod - (level - 1.0));
            const auto starts = !(lod.lo < level - 1.0);  // Nothing finer than this stretch counts.
            const auto skips_finer = !(lod.lo < static_cast<double>(level));
            for (std::size_t c = 0; c < N; ++c) {
                const auto at = [&](const P& t) {
                    return Interval<P>(between(finer[c].value.lo, here[c].value.lo, t),
                                       between(finer[c].value.hi, here[c].value.hi, t));
                };
                const auto merge = [&](Interval<P>& all, const Interval<P>& part, const auto& fresh) {
                    all.lo = select(needed, select(fresh, part.lo, min(all.lo, part.lo)), all.lo);
                    all.hi = select(needed, select(fresh, part.hi, max(all.hi, part.hi)), all.hi);
                };
                merge(result[c].value, hull(at(share.lo), at(share.hi)), starts);
                merge(result[c].texels, here[c].texels, skips_finer);
            }
        }
        if (!any(lod.hi > static_cast<double>(level))) break;
        finer = here;
    }
    return result;
}

template <class Reader, std::size_t N, class P>
std::array<FilterRange<P>, N> trilinear(const TextureView& view, const Vec2<Interval<P>>& uv,
                                        const Interval<P>& lod, const Channels<N>& channels) {
    auto result = mix_levels<N>(lod, [&](int level, const auto& needed) {
        return level_range<Reader>(view, level, uv, needed, channels);
    });
    for (FilterRange<P>& range : result) range = {range.value * Reader::unit, range.texels * Reader::unit};
    return result;
}

/// Of a device's filter arithmetic, on one channel.
constexpr double filter_error(const Tolerances& device, bool wide, bool srgb) {
    return srgb ? device.filter_srgb : wide ? device.filter_wide : device.filter_unorm8;
}

/// Adds the errors of a device's filter and, for an sRGB channel, of its decoder.
template <class P>
Interval<P> with_device_errors(const FilterRange<P>& range, bool wide, bool srgb, const Tolerances& device) {
    const Interval<P> filtered = range.with_error(filter_error(device, wide, srgb), device.filter_relative);
    return srgb ? give_or_take(filtered, device.srgb_decode) : filtered;
}

constexpr bool is_wide(TexelFormat format) {
    return format == TexelFormat::rgba16 || format == TexelFormat::rgba32f;
}

}  // namespace gt
