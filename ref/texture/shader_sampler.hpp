#pragma once

#include <bit>
#include <memory>
#include <vector>

#include "texture/lane_sampler.hpp"
#include "texture/sampler.hpp"

namespace gt {

/// Every read that a shader can make of one texture through one sampler state. On intervals it gives every
/// value that the device may return. A lane's result does not depend on the other lanes.
class ShaderSampler {
public:
    /// No slices and no source reads as 0. Only the source must outlive this.
    ShaderSampler(const TextureBinding& binding, const SamplerState& state, bool integer,
                  const Tolerances& device, const TexelSource* source = nullptr);

    /// A depth comparison that is no gather comes in all four components.
    template <class Real>
    std::array<Real, 4> read(const ReadOptions& options, const TextureQuery<Real>& query) const {
        const bool as_anisotropic =
            is_interval<Real> && options.kind == ReadKind::level && lanes_->filters_named_levels();
        if (const Sampler* sampler = as_anisotropic ? nullptr : sampler_of_all(options, query)) {
            const Vec2<Real> at{with_scaling_error(query.at[0]), with_scaling_error(query.at[1])};
            const Real lod = lod_of(options, query);
            if (!any(!is_usual(options, query, at, lod)))
                return read_channels(*sampler, at, lod, options.channels);
        }
        std::array<Real, 4> result{};
        unsigned left = (1U << lane_count<Real>)-1;
        if (is_plain(options) && !as_anisotropic) left &= ~read_plain(options, query, result);
        if (left != 0)
            lane_by_lane(query, left, result, [&](const auto& one) { return lanes_->read(options, one); });
        return result;
    }

    /// For a device whose coordinate may lie `reach` from the query's. False if the read is not of the usual
    /// kind.
    template <class P>
    bool read_with_inner(const ReadOptions& options, const TextureQuery<P>& query, const Vec2<P>& reach,
                         std::array<WithInner<P>, 4>& result) const {
        const Sampler* sampler = sampler_of_all(options, query);
        const Vec2<P> at{query.at[0], query.at[1]};
        if (sampler == nullptr || sampler->texture().is_constant()) return false;
        const P lod = lod_of(options, query);
        if (any(!is_usual(options, query, at, lod))) return false;
        const Tolerances& device = lanes_->device();
        const Interval<P> lods(lod - inner_share * device.lod_below, lod + inner_share * device.lod_above);
        result = sampler->sample_with_inner(
            at, {reach.x + float_unit * abs(at.x), reach.y + float_unit * abs(at.y)}, lod, lods, swizzle_);
        return true;
    }

    /// As textureQueryLod: the level read, and the level of detail before any clamp.
    template <class Real>
    std::array<Real, 2> query_lod(const TextureQuery<Real>& query) const {
        std::array<Real, 2> result{};
        lane_by_lane(query, ~0U, result, [&](const auto& one) { return lanes_->query_lod(one); });
        return result;
    }

    /// Width, height, depth or layers, and the number of levels.
    std::array<int, 4> size(int level) const { return lanes_->size(level); }

private:
    bool is_plain(const ReadOptions& options) const {
        return (options.kind == ReadKind::gradients || options.kind == ReadKind::level) && !options.compare &&
               !options.offset && !plain_.empty();
    }

    template <class Real>
    Interval<PointOf<Real>> layer_of(const TextureQuery<Real>& query) const {
        return plain_.size() > 1 ? as_interval(nearest_layer(query.at[3], static_cast<int>(plain_.size())))
                                 : 0.0;
    }

    /// The one that serves every lane with a single tap, if there is one.
    template <class Real>
    const Sampler* sampler_of_all(const ReadOptions& options, const TextureQuery<Real>& query) const {
        if (!is_plain(options) || (log2_anisotropy_ > 0 && options.kind != ReadKind::level)) return nullptr;
        if (plain_.size() == 1) return plain_.data();
        const auto layer = layer_of(query);
        const double first = least_lane(layer.lo);
        return any(layer.hi > first) ? nullptr : &plain_[static_cast<std::size_t>(first)];
    }

    template <class Real>
    std::array<Real, 4> read_channels(const Sampler& sampler, const Vec2<Real>& at, const Real& lod,
                                      unsigned wanted) const {
        if (!std::has_single_bit(wanted)) return sampler.sample_level(at, lod, swizzle_);
        const Real value = sampler.sample_level(at, lod, Channels<1>{swizzle_[std::countr_zero(wanted)]})[0];
        return {value, value, value, value};
    }

    template <class Real>
    static Gradients<Real> gradients_of(const TextureQuery<Real>& query) {
        return {{query.ddx[0], query.ddx[1]}, {query.ddy[0], query.ddy[1]}};
    }

    /// Where all lanes magnify, any level under 0 will do.
    template <class Real>
    Real lod_of(const ReadOptions& options, const TextureQuery<Real>& query) const {
        if (options.kind == ReadKind::level) return named_lod(query.lod + lod_bias_, lanes_->device());
        const Real bias = total_bias(query.lod, lod_bias_);
        const Gradients<Real> gradients = gradients_of(query);
        if (log2_anisotropy_ == 0 && !any(bias > 0.0) && plain_[0].surely_magnifies(gradients)) return -16.0;
        return plain_[0].lod(Footprint<Real>({}, gradients, lanes_->device())) + bias;
    }

    /// The lanes whose numbers are finite and whose range is narrow, as a Sampler needs them.
    template <class Real>
    auto is_usual(const ReadOptions& options, const TextureQuery<Real>& query, const Vec2<Real>& at,
                  const Real& lod) const {
        const bool named = options.kind == ReadKind::level;
        PointOf<Real> size = extent(at.x) + extent(at.y) + extent(query.lod);
        if (!named)
            size = size + extent(query.ddx[0]) + extent(query.ddx[1]) + extent(query.ddy[0]) +
                   extent(query.ddy[1]);
        if (plain_.size() > 1) size = size + extent(query.at[3]);
        auto usual = size < largest_coordinate;
        if constexpr (is_interval<Real>)
            usual = usual && is_walkable(at, lod.lo - (named ? 0 : log2_anisotropy_));
        return usual;
    }

    /// Reads all lanes at once, and returns those that this gives the answer for.
    template <class Real>
    [[gnu::noinline]] unsigned read_plain(const ReadOptions& options, const TextureQuery<Real>& query,
                                          std::array<Real, 4>& result) const {
        using P = PointOf<Real>;
        const bool one_tap = options.kind == ReadKind::level || log2_anisotropy_ == 0;
        const Vec2<Real> at{with_scaling_error(query.at[0]), with_scaling_error(query.at[1])};
        const Real lod = lod_of(options, query);
        const Interval<P> layer = layer_of(query);
        const auto usual = is_usual(options, query, at, lod) && !(layer.lo < layer.hi);
        Footprint<Real> footprint;
        if (!one_tap) footprint = {at, gradients_of(query), lanes_->device()};
        footprint.explicit_gradients = options.explicit_gradients;

        for (auto left = usual; any(left);) {
            const double slice = least_lane(select(left, layer.lo, P(largest_coordinate)));
            const Sampler& sampler = plain_[static_cast<std::size_t>(slice)];
            const std::array<Real, 4> value =
                one_tap ? sampler.sample_level(at, lod, swizzle_)
                        : sampler.sample(footprint, swizzle_, total_bias(query.lod, lod_bias_));
            for (std::size_t c = 0; c < 4; ++c) result[c] = by_lanes(left, value[c], result[c]);
            left = left && layer.lo > slice;
        }
        return lane_bits(usual);
    }

    /// NaN if either end is.
    template <class Real>
    static PointOf<Real> extent(const Real& x) {
        if constexpr (is_interval<Real>) {
            return abs(x.lo) + abs(x.hi);
        } else {
            return abs(x);
        }
    }

    template <class P>
    auto is_walkable(const Vec2<Interval<P>>& at, const P& least_lod) const {
        const Texture& texture = plain_[0].texture();
        const P texels = max((at.x.hi - at.x.lo) * static_cast<double>(texture.width()),
                             (at.y.hi - at.y.lo) * static_cast<double>(texture.height()));
        constexpr double widest = widest_filter_box - 1;
        if (!any(!(texels < widest))) return texels < widest;
        return texels < widest * exp2(floor(clamp(least_lod, 0, max_lod_)));
    }

    template <class Real, std::size_t N, class Read>
    [[gnu::noinline]] static void lane_by_lane(const TextureQuery<Real>& query, unsigned lanes,
                                               std::array<Real, N>& result, const Read& read) {
        std::array<TextureQuery<SingleOf<Real>>, lane_count<Real>> each;
        const auto spread = [&](const auto& member) {
            const Lanes<Real> values = split(member(query));
            for (std::size_t i = 0; i < values.size(); ++i) member(each[i]) = values[i];
        };
        for (std::size_t k = 0; k < 4; ++k) spread([k](auto& q) -> auto& { return q.at[k]; });
        for (std::size_t k = 0; k < 3; ++k) {
            spread([k](auto& q) -> auto& { return q.ddx[k]; });
            spread([k](auto& q) -> auto& { return q.ddy[k]; });
            spread([k](auto& q) -> auto& { return q.offset[k]; });
        }
        spread([](auto& q) -> auto& { return q.lod; });
        spread([](auto& q) -> auto& { return q.reference; });

        std::array<Lanes<Real>, N> values;
        for (std::size_t c = 0; c < N; ++c) values[c] = split(result[c]);
        for (std::size_t i = 0; i < each.size(); ++i) {
            if ((lanes >> i & 1U) == 0) continue;
            const auto value = read(each[i]);
            for (std::size_t c = 0; c < N; ++c) values[c][i] = value[c];
        }
        for (std::size_t c = 0; c < N; ++c) result[c] = join<Real>(values[c]);
    }

    std::shared_ptr<const LaneSampler> lanes_;
    std::vector<Sampler> plain_;  // One for each layer; none unless a Sampler can filter this texture.
    Channels<4> swizzle_;
    double lod_bias_;
    double max_lod_;
    double log2_anisotropy_;
};

}  // namespace gt
