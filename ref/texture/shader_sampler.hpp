#pragma once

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
        const bool filtered =
            options.kind == ReadKind::gradients ||
            (options.kind == ReadKind::level && !(is_interval<Real> && lanes_->filters_named_levels()));
        std::array<Real, 4> result{};
        unsigned left = (1U << lane_count<Real>)-1;
        if (filtered && !options.compare && !options.offset && !plain_.empty())
            left &= ~read_plain(options, query, result);
        if (left != 0)
            lane_by_lane(query, left, result, [&](const auto& one) { return lanes_->read(options, one); });
        return result;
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
    /// Reads all lanes at once, and returns those that this gives the answer for.
    template <class Real>
    unsigned read_plain(const ReadOptions& options, const TextureQuery<Real>& query,
                        std::array<Real, 4>& result) const {
        using P = PointOf<Real>;
        const Tolerances& device = lanes_->device();
        const bool named = options.kind == ReadKind::level;
        const Vec2<Real> at{with_scaling_error(query.at[0]), with_scaling_error(query.at[1])};
        P size = extent(at.x) + extent(at.y) + extent(query.lod);
        Footprint<Real> footprint;
        Real bias = 0.0;
        Real lod;
        if (named) {
            lod = named_lod(query.lod + lod_bias_, device);
        } else {
            footprint = {at, {{query.ddx[0], query.ddx[1]}, {query.ddy[0], query.ddy[1]}}, device};
            footprint.explicit_gradients = options.explicit_gradients;
            bias = total_bias(query.lod, lod_bias_);
            lod = plain_[0].lod(footprint) + bias;
            size = size + extent(query.ddx[0]) + extent(query.ddx[1]) + extent(query.ddy[0]) +
                   extent(query.ddy[1]);
        }
        Interval<P> layer = 0.0;
        if (plain_.size() > 1) {
            layer = as_interval(nearest_layer(query.at[3], static_cast<int>(plain_.size())));
            size = size + extent(query.at[3]);
        }
        auto usual = size < largest_coordinate && !(layer.lo < layer.hi);
        if constexpr (is_interval<Real>)
            usual = usual && is_walkable(at, lod.lo - (named ? 0 : log2_anisotropy_));

        for (auto left = usual; any(left);) {
            const double slice = least_lane(select(left, layer.lo, P(largest_coordinate)));
            const Sampler& sampler = plain_[static_cast<std::size_t>(slice)];
            const std::array<Real, 4> value = named || log2_anisotropy_ == 0
                                                  ? sampler.sample_level(at, lod, swizzle_)
                                                  : sampler.sample(footprint, swizzle_, bias);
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
    static void lane_by_lane(const TextureQuery<Real>& query, unsigned lanes, std::array<Real, N>& result,
                             const Read& read) {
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
