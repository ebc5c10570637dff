#pragma once

#include <optional>
#include <type_traits>

#include "texture/texel_grid.hpp"
#include "texture/trilinear.hpp"

namespace gt {

/// One pixel's reads of a TexelGrid: offsets, depth comparison and the filters, in two or three dimensions.
template <class Real>
struct GridFilter {
    using Range = Interval<double>;
    using Place = std::array<Real, 3>;  // u, v, and a volume's w or else one slice's number.
    using Filtered = std::array<std::conditional_t<is_interval<Real>, FilterRange<double>, double>, 4>;

    const TexelGrid& grid;
    const SamplerState& state;
    const Tolerances& device;
    Place offset{};
    std::optional<Real> reference;
    int depth_channel = 0;

    /// The level of detail within the sampler's own limits.
    Real limited(const Real& lod) const { return clamp(lod, state.min_lod, state.max_lod); }

    Real usable(const Real& lod) const {
        return usable_lod(limited(lod), state.filter, state.mips ? grid.levels() : 1);
    }

    /// A LOD of 0 or less magnifies (D3D11.3 7.18.11).
    Filtered filter(const Place& at, const Real& lod) const {
        const bool linear = state.filter != Filter::point;
        const bool magnify_linear = state.magnify_linear.value_or(linear);
        // llvmpipe chooses the filter for a whole quad, and a cube's scale differs by up to 3 over a face.
        const auto magnifies = !(limited(give_or_take(lod, grid.is_cube() ? log2(3.0) : 0)) > 0.0);
        if (linear == magnify_linear || !any(magnifies)) return minified(at, usable(lod));
        Filtered result = on_level(0, at, magnify_linear);
        if constexpr (is_interval<Real>) {
            if (magnifies.no) result = either(result, minified(at, usable(lod)));
        }
        return result;
    }

    /// At a usable LOD.
    Filtered minified(const Place& at, const Real& lod) const {
        return mix_levels<4>(lod, [&](int level, auto... /*needed*/) {
            return on_level(level, at, state.filter != Filter::point);
        });
    }

    /// The texel at whole coordinates, or the limits of a box of them.
    std::array<Real, 4> texel(int level, const Place& at) const {
        if constexpr (is_interval<Real>) {
            return compared(grid.limits(level, at));
        } else {
            return compared(grid.texel<double>(level, at));
        }
    }

    /// In texels of a level, with their centres at whole numbers if `linear` (D3D11.3 7.18.7, 7.18.8).
    Place position(int level, const Place& at, bool linear) const {
        const std::array<int, 3> size = grid.size(level);
        Place place = at;
        for (std::size_t k = 0; k < (grid.is_volume() ? 3 : 2); ++k) {
            place[k] = give_or_take(at[k] * static_cast<double>(size[k]) - (linear ? 0.5 : 0.0) + offset[k],
                                    device.texel_offset);
            if (grid.is_seamless_cube() && !linear) place[k] = clamp(place[k], 0, size[k] - 1);
            if constexpr (is_interval<Real>) {
                if (abs(place[k]).hi >= farthest_texel) place[k] = {-largest_coordinate, largest_coordinate};
            }
        }
        return place;
    }

    static Filtered anywhere_in(const TexelRange& texels) {
        return {
            {{texels[0], texels[0]}, {texels[1], texels[1]}, {texels[2], texels[2]}, {texels[3], texels[3]}}};
    }

    static Filtered either(Filtered a, const Filtered& b) {
        for (std::size_t c = 0; c < 4; ++c) a[c] = hull(a[c], b[c]);
        return a;
    }

    std::array<Real, 4> compared(const std::array<Real, 4>& texel) const {
        if (!reference) return texel;
        Real depth = texel[depth_channel];
        if constexpr (is_interval<Real>) {
            // A device may round the reference to a depth format, of which the narrowest has 16 bits.
            if (!grid.is_float() && depth.hi > 0 && depth.lo < 1) depth = give_or_take(depth, 1.0 / 65535);
            depth = hull(depth, saturate(depth));  // Mesa clamps a depth as it is uploaded.
        }
        const Range a = as_interval(*reference);
        const Range b = as_interval(depth);
        // The bits of a Comparison say whether it holds for less, equal and greater.
        const unsigned possible =
            (a.lo < b.hi ? 1U : 0U) | (a.lo <= b.hi && b.lo <= a.hi ? 2U : 0U) | (a.hi > b.lo ? 4U : 0U);
        const auto holds = static_cast<unsigned>(state.comparison);
        Real result = (possible & holds) != 0 ? 1.0 : 0.0;
        if constexpr (is_interval<Real>) {
            if ((possible & ~holds) != 0) result.lo = 0;
        }
        return {result, result, result, result};
    }

private:
    Filtered on_level(int level, const Place& at, bool linear) const {
        const Place place = position(level, at, linear);
        const Place first{floor(place[0]), floor(place[1]), floor(place[2])};
        if constexpr (is_interval<Real>) {
            const auto narrow = [&](std::size_t k) { return place[k].hi - place[k].lo < widest_filter_box; };
            if (linear && narrow(0) && narrow(1) && narrow(2)) return through_slices(level, place);
            // With one filter of each kind, llvmpipe mixes a cube's corner even for the nearest texel.
            const bool mixed = state.magnify_linear == (state.filter == Filter::point);
            const auto at_edge = [&](std::size_t k) {
                return place[k].lo < 0.5 || place[k].hi >= grid.size(level)[k] - 1.0;
            };
            if (!linear && mixed && grid.is_seamless_cube() && at_edge(0) && at_edge(1))
                return anywhere_in(
                    texel(level, {first[0] + Range(-1, 1), first[1] + Range(-1, 1), first[2]}));
            const Range next(0, linear ? 1 : 0);
            return anywhere_in(texel(
                level, {first[0] + next, first[1] + next, grid.is_volume() ? first[2] + next : first[2]}));
        } else {
            return linear ? through_slices(level, place) : texel(level, first);
        }
    }

    /// Slices mix as levels do.
    Filtered through_slices(int level, const Place& place) const {
        const double first = floor(as_interval(place[2]).lo);
        if (!grid.is_volume()) return on_slice(level, {place[0], place[1]}, first);
        return mix_levels<4>(place[2] - first, [&](int slice, auto... /*needed*/) {
            return on_slice(level, {place[0], place[1]}, first + slice);
        });
    }

    Filtered on_slice(int level, const Vec2<Real>& at, double z) const {
        std::array<bool, 4> unknown{};
        const auto corners = [&](double x, double y) {
            std::array<std::array<Real, 4>, 4> texels;
            for (int corner = 0; corner < 4; ++corner) {
                texels[corner] = compared(grid.texel<Real>(level, {x + (corner & 1), y + (corner >> 1), z}));
                for (std::size_t c = 0; is_interval<Real> && c < 4; ++c) {
                    const Range value = as_interval(texels[corner][c]);
                    unknown[c] = unknown[c] || !std::isfinite(value.hi - value.lo);
                }
            }
            return [texels](int corner, std::size_t c) { return texels[corner][c]; };
        };
        if constexpr (is_interval<Real>) {
            Filtered result = bilinear_range<4>(at, corners);
            for (std::size_t c = 0; c < 4; ++c) {
                if (unknown[c]) result[c] = {{-infinite, infinite}, {-infinite, infinite}};
            }
            return result;
        } else {
            return bilinear<4>(at, corners);
        }
    }
};

}  // namespace gt
