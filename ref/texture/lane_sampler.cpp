#include "texture/lane_sampler.hpp"

#include <algorithm>
#include <cmath>

#include "core/math/few.hpp"
#include "texture/anisotropic.hpp"
#include "texture/cube.hpp"
#include "texture/ewa_filter.hpp"
#include "texture/grid_filter.hpp"

namespace gt {
namespace {

constexpr int most_layers_visited = 16;

/// The reference reads NaN as 0. A device may read anywhere.
double tamed(double x) { return std::isnan(x) ? 0 : clamp(x, -largest_coordinate, largest_coordinate); }

Interval<double> tamed(const Interval<double>& x) {
    if (abs(x.lo) <= largest_coordinate && abs(x.hi) <= largest_coordinate && x.lo <= x.hi) return x;
    return {
        x.lo > -largest_coordinate && x.lo < largest_coordinate && x.lo <= x.hi ? x.lo : -largest_coordinate,
        x.hi > -largest_coordinate && x.hi < largest_coordinate && x.lo <= x.hi ? x.hi : largest_coordinate};
}

template <class Real>
TextureQuery<Real> tamed(TextureQuery<Real> query) {
    for (Real& x : query.at) x = tamed(x);
    for (auto* three : {&query.ddx, &query.ddy, &query.offset}) {
        for (Real& x : *three) x = tamed(x);
    }
    query.lod = tamed(query.lod);
    query.reference = tamed(query.reference);
    return query;
}

/// Where a read falls on a plane, in a volume or on one face of a cube.
template <class Real>
struct Landing {
    std::array<Real, 3> at, ddx, ddy;
    int face = 0;
    double lod_error = 0;  // In levels, beyond the device's usual error.
};

/// A quad on two faces has no one footprint. Over 149 such quads, NVIDIA's level of detail lay up to 0.75
/// from that on either face.
constexpr double seam_levels = 1;

template <class Real>
Landing<Real> on_face(const TextureQuery<Real>& query, int face) {
    const CubeFace& axes = cube_faces[face];
    const auto at = axes.to_face(query.at[0], query.at[1], query.at[2]);
    const Real out = max(at[2], Real(1e-30));
    const Vec2<Real> across{clamp(at[0] / out, -1, 1), clamp(at[1] / out, -1, 1)};
    const auto ddx = axes.to_face(query.ddx[0], query.ddx[1], query.ddx[2]);
    const auto ddy = axes.to_face(query.ddy[0], query.ddy[1], query.ddy[2]);
    // A device may project the quad and then take differences, so a slope may be that of any of its pixels.
    const auto in_quad = [&](std::size_t k) {
        return give_or_take(at[k], abs(as_interval(ddx[k])).hi + abs(as_interval(ddy[k])).hi);
    };
    const Real distance = max(in_quad(2), Real(1e-30));
    const auto slope = [&](const std::array<Real, 3>& d) {
        const auto along = [&](std::size_t k) {
            return 0.5 * (d[k] - clamp(in_quad(k) / distance, -1, 1) * d[2]) / distance;
        };
        return std::array<Real, 3>{along(0), along(1), 0.0};
    };
    // The projection is a float32 division, a product and a sum.
    const auto place = [](const Real& x) { return give_or_take(0.5 * x + 0.5, 8 * float_unit); };
    const bool at_seam = any(!(distance > max(abs(in_quad(0)), abs(in_quad(1)))));
    return {{place(across.x), place(across.y), 0.0}, slope(ddx), slope(ddy), face, at_seam ? seam_levels : 0};
}

class GridSampler final : public LaneSampler {
public:
    GridSampler(const TextureBinding& binding, const SamplerState& state, bool integer,
                const Tolerances& tolerances, const TexelSource* source)
        : LaneSampler(tolerances),
          grid_(binding, state, integer, device(), source),
          state_(state),
          swizzle_(binding.swizzle),
          unbound_(binding.slices.empty() && source == nullptr) {
        if (binding.shape == TextureShape::array || binding.shape == TextureShape::cube_array)
            layers_ = grid_.size(0)[2] / (grid_.is_cube() ? 6 : 1);
        if (integer) {
            state_.filter = Filter::point;
            state_.magnify_linear.reset();
            state_.anisotropy = 1;
        }
    }

    std::array<double, 4> read(const ReadOptions& options, const TextureQuery<double>& query) const override {
        return read_any(options, tamed(query));
    }
    std::array<Range, 4> read(const ReadOptions& options, const TextureQuery<Range>& query) const override {
        return read_any(options, tamed(query));
    }
    std::array<double, 2> query_lod(const TextureQuery<double>& query) const override {
        return lod_pair(tamed(query));
    }
    std::array<Range, 2> query_lod(const TextureQuery<Range>& query) const override {
        return lod_pair(tamed(query));
    }

    std::array<int, 4> size(int level) const override {
        if (level < 0 || level >= grid_.levels()) return {0, 0, 0, grid_.levels()};  // As HLSL's resinfo.
        const std::array<int, 3> extent = grid_.size(level);
        return {extent[0], extent[1], grid_.is_volume() ? extent[2] : layers_, grid_.levels()};
    }

    bool filters_named_levels() const override {
        return state_.anisotropy > 1 && device().anisotropy.filter == AnisotropicFilter::ewa;
    }

private:
    template <class Real>
    using Value = std::array<Real, 4>;

    template <class Real>
    Few<Landing<Real>, 6> landings(const TextureQuery<Real>& query) const {
        const std::array<Real, 3> at{with_scaling_error(query.at[0]), with_scaling_error(query.at[1]),
                                     with_scaling_error(query.at[2])};
        if (!grid_.is_cube()) return {Landing<Real>{at, query.ddx, query.ddy}};
        if constexpr (is_interval<Real>) {
            Few<Landing<Real>, 6> faces;
            for (int face = 0; face < 6; ++face) {
                const auto seen = cube_faces[face].to_face(at[0], at[1], at[2]);
                if (seen[2].hi >= max(abs(seen[0]).lo, abs(seen[1]).lo))
                    faces.push_back(on_face(query, face));
            }
            return faces;
        } else {
            return {on_face(query, face_towards(at[0], at[1], at[2]))};
        }
    }

    template <class Real>
    Gradients<Real> texel_gradients(const Landing<Real>& landing) const {
        const std::array<int, 3> extent = grid_.size(0);
        return Gradients<Real>{{landing.ddx[0], landing.ddx[1]}, {landing.ddy[0], landing.ddy[1]}}.scaled(
            {1.0 * extent[0], 1.0 * extent[1]});
    }

    template <class Real>
    Real isotropic_lod(const Landing<Real>& landing) const {
        if (!grid_.is_volume())
            return give_or_take(
                with_lod_margin(log2_footprint(texel_gradients(landing), device().lod_formula), device()),
                landing.lod_error);
        const std::array<int, 3> extent = grid_.size(0);
        const auto in_texels = [&](const std::array<Real, 3>& d) {
            return Vec3<Real>{d[0] * (1.0 * extent[0]), d[1] * (1.0 * extent[1]), d[2] * (1.0 * extent[2])};
        };
        const Vec3<Real> x = in_texels(landing.ddx);
        const Vec3<Real> y = in_texels(landing.ddy);
        const auto squared = [](const Vec3<Real>& v) { return square(v.x) + square(v.y) + square(v.z); };
        return with_lod_margin(log2_footprint(squared(x), squared(y), dot(x, y), device().lod_formula),
                               device());
    }

    /// The reference filters a volume as if anisotropy were off.
    template <class Real>
    Real lod_of(const Landing<Real>& landing) const {
        if (state_.anisotropy == 1) return isotropic_lod(landing);
        if constexpr (is_interval<Real>) {
            const Range lod = isotropic_lod(landing) + Range(-log2(state_.anisotropy), 0.5);
            if (device().anisotropy.filter != AnisotropicFilter::ewa) return lod;
            return hull(lod, with_lod_margin(ewa_lod(texel_gradients(landing)), device()));
        } else {
            if (grid_.is_volume()) return isotropic_lod(landing);
            return Ellipse<double>(texel_gradients(landing), state_.anisotropy).lod;
        }
    }

    template <class Real>
    std::array<Real, 2> lod_pair(const TextureQuery<Real>& query) const {
        const auto places = landings(query);
        Real lod = lod_of(places[0]);
        if constexpr (is_interval<Real>) {
            for (const Landing<Real>& landing : places) lod = hull(lod, lod_of(landing));
        }
        lod = lod + total_bias(0.0, state_.lod_bias);
        return {GridFilter<Real>{grid_, state_, device()}.usable(lod), lod};
    }

    template <class Real>
    Value<Real> read_any(const ReadOptions& options, const TextureQuery<Real>& query) const {
        if (unbound_) return {0.0, 0.0, 0.0, 0.0};
        GridFilter<Real> filter{grid_, state_, device()};
        if (options.offset && !grid_.is_cube()) filter.offset = query.offset;
        if (options.kind == ReadKind::fetch) return fetch(filter, query);
        if (options.compare) {
            filter.reference =
                grid_.is_float() && !state_.fixed_point ? query.reference : saturate(query.reference);
            filter.depth_channel = std::min(swizzle_[0], 3);
        }

        const Range layers =
            as_interval(nearest_layer(state_.truncates_layer ? floor(query.at[3]) : query.at[3], layers_));
        std::optional<Value<Real>> result;
        for (Landing<Real> landing : landings(query)) {
            for (auto layer = static_cast<int>(layers.lo); layer <= layers.hi; ++layer) {
                if (!grid_.is_volume()) landing.at[2] = grid_.is_cube() ? 6.0 * layer + landing.face : layer;
                const Value<Real> value = options.kind == ReadKind::gather
                                              ? gather(filter, landing, options.component)
                                              : sample(filter, landing, options, query.lod);
                if constexpr (is_interval<Real>) {
                    if (layers.hi - layers.lo >= most_layers_visited) return any_texel(filter, options);
                    result = result ? hull(*result, value) : value;
                } else {
                    result = value;
                }
            }
        }
        return result.value_or(Value<Real>{});
    }

    Value<Range> any_texel(const GridFilter<Range>& filter, const ReadOptions& options) const {
        Value<Range> value = as_read(filter, filter.compared(grid_.limits()));
        if (options.kind == ReadKind::gather) value.fill(Range(value[options.component]));
        return value;
    }

    /// Swizzles texels that no filter has mixed.
    template <class Real>
    Value<Real> as_read(const GridFilter<Real>& filter, const Value<Real>& texel) const {
        Value<Real> value;
        for (std::size_t c = 0; c < 4; ++c) {
            if (swizzle_[c] > 3) {
                value[c] = swizzle_[c] - 4.0;
                continue;
            }
            const bool decoded = grid_.is_srgb() && swizzle_[c] < 3 && !filter.reference;
            value[c] = give_or_take(texel[swizzle_[c]], decoded ? device().srgb_decode : 0);
        }
        return value;
    }

    template <class Real>
    Value<Real> filtered(const GridFilter<Real>& filter,
                         const typename GridFilter<Real>::Filtered& mixed) const {
        Value<Real> value;
        for (std::size_t c = 0; c < 4; ++c) {
            if (swizzle_[c] > 3) {
                value[c] = swizzle_[c] - 4.0;
                continue;
            }
            const auto& channel = mixed[swizzle_[c]];
            if constexpr (is_interval<Real>) {
                const bool colour = !filter.reference;
                value[c] = std::isfinite(channel.texels.hi - channel.texels.lo)
                               ? with_device_errors(channel, colour && grid_.is_wide(),
                                                    colour && grid_.is_srgb() && swizzle_[c] < 3, device())
                               : Range(-infinite, infinite);
                // Weights at a cube's edges and corners need not add up to 1: as many roundings as any
                // filter's.
                if (grid_.is_cube() &&
                    (state_.filter != Filter::point || state_.magnify_linear.value_or(false)))
                    value[c] = give_or_take(value[c], 8 * float_unit * abs(channel.texels).hi);
                // llvmpipe takes the nearer texel by a weight of 0 or 1 where it also filters, and that
                // rounds.
                const bool linear = state_.filter != Filter::point;
                if (colour && grid_.is_float() && state_.magnify_linear.value_or(linear) != linear) {
                    const double size = abs(grid_.limits()[swizzle_[c]]).hi;
                    if (std::isfinite(size)) value[c] = give_or_take(value[c], 8 * float_unit * size);
                }
            } else {
                value[c] = channel;
            }
        }
        return value;
    }

    template <class Real>
    Value<Real> sample(const GridFilter<Real>& filter, const Landing<Real>& landing,
                       const ReadOptions& options, const Real& lod_or_bias) const {
        if constexpr (is_interval<Real>) {
            if (options.kind == ReadKind::level && filters_named_levels()) {
                const Range level =
                    clamp(clamp(lod_or_bias + state_.lod_bias, state_.min_lod, state_.max_lod), 0,
                          state_.mips ? grid_.levels() - 1 : 0);
                if (!options.explicit_gradients || floor(level.lo) != floor(level.hi))
                    return any_texel(filter, options);
                // Whatever level the footprint has, these limits hold it to the one that is named.
                const auto ranges = anisotropic_range(filter, landing, 0.0, level, level);
                return ranges ? filtered(filter, *ranges) : any_texel(filter, options);
            }
            // Such a device goes by the quad's differences, and may take another quad's size for the level.
            if (options.explicit_gradients && !device().anisotropy.explicit_gradients &&
                state_.anisotropy > 1)
                return any_texel(filter, options);
        }
        if (options.kind == ReadKind::level)
            return filtered(filter,
                            filter.filter(landing.at, named_lod(lod_or_bias + state_.lod_bias, device())));
        const Real bias = total_bias(lod_or_bias, state_.lod_bias);
        const Real lod = lod_of(landing) + bias;
        if (state_.anisotropy == 1) return filtered(filter, filter.filter(landing.at, lod));

        if constexpr (is_interval<Real>) {
            const auto ranges =
                anisotropic_range(filter, landing, bias, lod, Range(state_.min_lod, state_.max_lod));
            return ranges ? filtered(filter, *ranges) : any_texel(filter, options);
        } else {
            std::array<Real, 3> at = landing.at;
            if (grid_.is_volume()) return filtered(filter, filter.filter(at, lod));
            const std::array<int, 3> extent = grid_.size(0);
            const Ellipse<double> ellipse(texel_gradients(landing), state_.anisotropy);
            return mean_of_taps<4, double>(ellipse, [&](const Vec2d& texels) {
                at[0] = tamed(landing.at[0] + texels.x / extent[0]);
                at[1] = tamed(landing.at[1] + texels.y / extent[1]);
                return filtered(filter, filter.filter(at, lod));
            });
        }
    }

    std::optional<GridFilter<Range>::Filtered> anisotropic_range(const GridFilter<Range>& filter,
                                                                 const Landing<Range>& landing,
                                                                 const Range& bias, const Range& lod,
                                                                 const Range& limits) const {
        const bool ewa = device().anisotropy.filter == AnisotropicFilter::ewa;
        const bool linear = state_.filter != Filter::point;
        if (grid_.is_volume() || grid_.is_cube() ||
            (!ewa && state_.magnify_linear.value_or(linear) != linear)) {
            if (ewa) return std::nullopt;
            // No filter was measured on these: any weighting of the texels in a box around the footprint.
            std::array<Range, 3> at = landing.at;
            for (std::size_t k = 0; k < (grid_.is_volume() ? 3 : 2); ++k)
                at[k] = tamed(give_or_take(at[k], abs(landing.ddx[k]).hi + abs(landing.ddy[k]).hi));
            auto under = filter.filter(at, lod);
            for (FilterRange<double>& channel : under) channel.value = channel.texels;
            return under;
        }

        const std::array<int, 3> extent = grid_.size(0);
        const AnisotropicRead<double> read{
            {landing.at[0], landing.at[1]},   texel_gradients(landing), bias,          extent[0], extent[1],
            state_.mips ? grid_.levels() : 1, state_.anisotropy,        state_.filter, limits.lo, limits.hi};
        const auto texel = [&](int level, double x, double y) {
            return filter.texel(level, {x + filter.offset[0], y + filter.offset[1], landing.at[2]});
        };
        const auto tap = [&](const Vec2<Range>& uv, const Range& level) {
            return filter.minified({tamed(uv.x), tamed(uv.y), landing.at[2]}, level);
        };
        auto ranges = ewa ? ewa_filter_range(read, {state_.address[0], state_.address[1]}, device(), texel)
                          : std::optional(tap_filter_range<4>(read, device(), tap));
        for (std::size_t c = 0; ranges && c < 4; ++c)
            (*ranges)[c] = with_weight_errors((*ranges)[c], device().anisotropy);
        return ranges;
    }

    /// The four texels that a bilinear read of level 0 would mix, anticlockwise from (x, y + 1).
    template <class Real>
    Value<Real> gather(const GridFilter<Real>& filter, const Landing<Real>& landing, int component) const {
        if constexpr (is_interval<Real>) {
            // Such a device filters even a gather, and so gives other channels.
            if (filters_named_levels()) {
                const Value<Range> any = as_read(filter, filter.compared(grid_.limits()));
                const Range all = hull(hull(any[0], any[1]), hull(any[2], any[3]));
                return {all, all, all, all};
            }
        }
        const std::array<Real, 3> place = filter.position(0, landing.at, true);
        constexpr std::array<Vec2d, 4> corners{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
        Value<Real> value;
        for (std::size_t i = 0; i < 4; ++i) {
            const std::array<Real, 3> at{floor(place[0]) + corners[i].x, floor(place[1]) + corners[i].y,
                                         floor(place[2])};
            value[i] = as_read(filter, filter.texel(0, at))[component];
        }
        return value;
    }

    /// Outside the texture Direct3D gives 0, and OpenGL anything.
    template <class Real>
    Value<Real> fetch(const GridFilter<Real>& filter, const TextureQuery<Real>& query) const {
        std::array<Real, 3> at{query.at[0] + filter.offset[0], query.at[1] + filter.offset[1], 0.0};
        if (grid_.is_volume()) at[2] = query.at[2] + filter.offset[2];
        if (layers_ > 1) at[2] = query.at[3];
        for (Real& x : at) x = floor(x);
        const Range levels = as_interval(floor(query.lod));

        bool inside = levels.lo >= 0 && levels.hi < grid_.levels();
        for (std::size_t k = 0; inside && k < 3; ++k) {
            const Range run = as_interval(at[k]);
            inside = run.lo >= 0 && run.hi < grid_.size(static_cast<int>(levels.hi))[k];
        }
        Value<Real> texel{};
        if constexpr (is_interval<Real>) {
            texel.fill({-infinite, infinite});
            if (!inside) return texel;
            texel = filter.texel(static_cast<int>(levels.hi), at);
            for (auto level = static_cast<int>(levels.lo); level < levels.hi; ++level)
                texel = hull(texel, filter.texel(level, at));
        } else if (inside) {
            texel = filter.texel(static_cast<int>(levels.lo), at);
        }
        return as_read(filter, texel);
    }

    TexelGrid grid_;
    SamplerState state_;
    std::array<int, 4> swizzle_;
    int layers_ = 1;
    bool unbound_;
};

}  // namespace

std::shared_ptr<const LaneSampler> make_lane_sampler(const TextureBinding& binding, const SamplerState& state,
                                                     bool integer, const Tolerances& device,
                                                     const TexelSource* source) {
    return std::make_shared<GridSampler>(binding, state, integer, device, source);
}

}  // namespace gt
