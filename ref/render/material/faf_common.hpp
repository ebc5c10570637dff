#pragma once

#include "render/material/terrain_point.hpp"
#include "render/shade/macrotexture.hpp"

/// The steps that Terrain400 and Terrain200 share.
namespace gt {

/// Only Stratum2 and Stratum3 use side projections.
inline bool is_projected(const Terrain& terrain, std::size_t layer) {
    return terrain.technique.projected && (layer == 3 || layer == 4);
}

template <class Real>
struct Masks {
    PerLayer<Real> strata;
    Real roughness_multiplier;
};

template <class Real>
Masks<Real> read_masks(const Materials& m, const Footprint<Real>& top, const auto& probe) {
    const auto read = [&](const Sampler& mask) {
        Vec2<Real> at = top.at;
        if (m.has(Fault::mask_half_texel)) {
            const Vec2d& extent = m.terrain.ground.extent;
            at = at + Vec2<Real>{0.5 * extent.x / mask.texture().width(),
                                 0.5 * extent.y / mask.texture().height()};
        }
        return mask.sample_level(at, mask.lod(top),
                                 m.has(Fault::mask_channels_swapped) ? Channels<4>{2, 1, 0, 3} : rgba);
    };
    const std::array<std::array<Real, 4>, 2> texels{read(m.masks[0]), read(m.masks[1])};
    const bool half_range = m.terrain.technique.half_range || m.has(Fault::mask_half_range);

    Masks<Real> masks{{}, texels[1][3]};
    for (std::size_t i = 0; i + 1 < m.layers.size(); ++i) {
        const Real& value = texels[i / 4][i % 4];
        masks.strata.push_back(half_range ? saturate(to_signed(value)) : value);
    }
    probe.stage("masks");
    if (probe.active()) {
        probe("map_uv", m.masks[0].uv(top.at));
        probe("mask_lod", m.masks[0].lod(top));
        probe("masks", masks.strata);
        probe("roughness_multiplier", masks.roughness_multiplier);
    }
    return masks;
}

template <class Real>
Vec3<Real, Map> read_map_normal(const Materials& m, const Footprint<Real>& top, double bias = 0) {
    const auto [a, g] = m.map_normal.sample(top, Channels<2>{3, 1}, bias);
    return upright_normal(to_signed(a), to_signed(g));
}

/// Where the fraction of a layer's coordinate lies in its atlas cell.
template <class Real>
Vec2<Real> atlas_place(std::size_t layer, const Vec2<Real>& fraction) {
    return {fraction.x * 0.25 + (layer % 2 == 1 ? 0.625 : 0.125),
            fraction.y * 0.25 + (layer % 4 >= 2 ? 0.625 : 0.125)};
}

/// Roughness is channel 0 of a layer's pair, and height channel 1.
template <std::size_t N, class Real>
std::array<Real, N> read_atlas(const Materials& m, std::size_t layer, const Vec2<Real>& u, const Real& lod,
                               Channels<N> channels) {
    for (int& channel : channels) channel += layer < 4 ? 0 : 2;
    const auto from = [&](const Vec2<Real>& whole) {
        return m.atlas.sample_level(atlas_place(layer, u - whole), lod, channels);
    };
    const Vec2<Real> whole{floor(u.x), floor(u.y)};
    if constexpr (is_interval<Real>) {
        // Where the texture repeats, a device may read either side of the cell.
        std::array<Real, N> range = from({whole.x.lo, whole.y.lo});
        const auto include = [&](const Vec2<Real>& other) {
            const std::array<Real, N> more = from(other);
            for (std::size_t c = 0; c < N; ++c) range[c] = hull(range[c], more[c]);
        };
        const bool across = any(whole.x.lo < whole.x.hi);
        const bool down = any(whole.y.lo < whole.y.hi);
        if (across) include({whole.x.hi, whole.y.lo});
        if (down) include({whole.x.lo, whole.y.hi});
        if (across && down) include({whole.x.hi, whole.y.hi});
        return range;
    } else {
        return from(whole);
    }
}

/// The game's trip through two screen buffers, from the layers' normal to the world's.
template <class Real>
Vec3<Real, Map> through_normal_buffers(const Materials& m, const Vec3<Real, Tangent>& detail,
                                       const Vec3<Real, Map>& map_normal, bool exact, const auto& probe) {
    const auto buffered = [&](const Real& x) {
        return exact ? x
                     : to_signed(quantize(give_or_take(to_stored(x), 16 * float_unit), 255,
                                          m.device.unorm_write_codes));
    };
    const Vec3<Real, Map> d = upright_normal(buffered(detail.x), buffered(detail.y));
    const Vec3<Real, Map> b = upright_normal(buffered(map_normal.x), buffered(map_normal.z));
    const Vec3<Real, Map> combined = each(combine_normals(d, b), buffered);
    probe.stage("combine");
    probe("detail_normal", detail);
    probe("map_normal", map_normal);
    probe("buffered_detail_normal", d);
    probe("buffered_map_normal", b);
    probe("combined_normal", combined);
    return normalize(combined);
}

/// From the blended layers to the finished surface. `macro` is the lower albedo.
template <class Real>
TerrainSurface<Real> finish_faf(const Materials& m, const Surface<Real, Tangent>& blend,
                                const std::array<Real, 4>& macro, const Masks<Real>& masks,
                                const Vec3<Real, Map>& map_normal, bool exact_buffers, const auto& probe) {
    probe("blended_colour", blend.colour);
    probe("blended_roughness", blend.roughness);
    probe("macrotexture", macro);
    const Rgb<Real> colour = apply_macrotexture(blend.colour, Rgb<Real>{macro[0], macro[1], macro[2]},
                                                macro[3], m.macrotexture_mode);
    const Real roughness = saturate(2.0 * masks.roughness_multiplier * blend.roughness + 0.01);
    return {{colour, from_map(through_normal_buffers(m, blend.normal, map_normal, exact_buffers, probe)),
             roughness},
            blend.normal};
}

}  // namespace gt
