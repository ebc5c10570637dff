#pragma once

#include "texture/footprint.hpp"
#include "texture/trilinear.hpp"

namespace gt {

inline constexpr Channels<4> rgba{0, 1, 2, 3};

/// Reads a texture as a GPU does. On intervals it gives every value that the device may return.
class Sampler {
public:
    Sampler() = default;

    /// One repeat of the texture spans `repeat` of the caller's units. Texture and device must outlive this.
    Sampler(const TextureView& view, Vec2d repeat, int anisotropy = 1);

    const Texture& texture() const { return *view_.texture; }

    template <class Real>
    Vec2<Real> uv(const Vec2<Real>& at) const {
        return {at.x * scale_.x, at.y * scale_.y};
    }

    /// Before clamping to the texture's levels.
    template <class Real>
    Real lod(const Footprint<Real>& footprint) const {
        const Real exact = texels_.x == texels_.y ? footprint.log2_length + log2_texels_
                                                  : log2_footprint(footprint.gradients.scaled(texels_),
                                                                   view_.device->lod_formula);
        return with_lod_margin(exact);
    }

    template <std::size_t N, class Real>
    std::array<Real, N> sample(const Footprint<Real>& footprint, const Channels<N>& channels,
                               double bias = 0) const {
        if (anisotropy_ > 1 && !texture().is_constant()) return sample_anisotropic(footprint, channels, bias);
        return sample_level(footprint.at, lod(footprint) + bias, channels);
    }

    template <std::size_t N, class Real>
    std::array<Real, N> sample_level(const Vec2<Real>& at, const Real& lod,
                                     const Channels<N>& channels) const {
        std::array<Real, N> result;
        if (texture().is_constant()) {
            for (std::size_t c = 0; c < N; ++c) result[c] = texture().low[channels[c]];
        } else if constexpr (is_interval<Real>) {
            const auto ranges = filter(uv(at), lod, channels);
            for (std::size_t c = 0; c < N; ++c) result[c] = with_errors(ranges[c], channels[c]);
        } else {
            result = filter(uv(at), lod, channels);
        }
        return result;
    }

private:
    template <std::size_t N, class Real>
    [[gnu::flatten, gnu::noinline]] auto filter(const Vec2<Real>& uv, const Real& lod,
                                                const Channels<N>& channels) const {
        if (texture().texels.format != TexelFormat::rgba8)
            return trilinear<GeneralReader>(view_, uv, lod, channels);
        if (texture().srgb) return trilinear<ByteReader<true>>(view_, uv, lod, channels);
        return trilinear<ByteReader<false>>(view_, uv, lod, channels);
    }

    template <class Real>
    Real with_lod_margin(const Real& lod) const {
        if constexpr (is_interval<Real>) {
            return {lod.lo - view_.device->lod_below, lod.hi + view_.device->lod_above};
        } else {
            return lod;
        }
    }

    template <class P>
    Interval<P> with_errors(const FilterRange<P>& range, int channel) const {
        const Latitude& device = *view_.device;
        if (!texture().srgb || channel == 3) return range.with_error(filter_error_, device.filter_relative);
        return give_or_take(range.with_error(device.filter_srgb, device.filter_relative), device.srgb_decode);
    }

    /// No specification fixes a device's taps. Its result lies among the texels under the footprint, and the
    /// profile says how far towards the least and greatest of them it strays from the mean of ours.
    template <std::size_t N, class Real>
    [[gnu::noinline]] std::array<Real, N> sample_anisotropic(const Footprint<Real>& footprint,
                                                             const Channels<N>& channels, double bias) const {
        using P = PointOf<Real>;
        const Gradients<Real> g = footprint.gradients.scaled(texels_);
        const Taps<P> taps = anisotropic_taps<P>(
            {{middle(g.ddx.x), middle(g.ddx.y)}, {middle(g.ddy.x), middle(g.ddy.y)}}, anisotropy_);
        const auto along = [&](const P& offset) {
            return footprint.at +
                   Vec2<Real>{offset * taps.axis.x / texels_.x, offset * taps.axis.y / texels_.y};
        };
        const Real lod = with_lod_margin(Real(taps.lod + bias));

        std::array<Real, N> mean{};
        for (int i = 0; any(taps.count > static_cast<double>(i)); ++i) {
            const P weight = select(taps.count > static_cast<double>(i), 1.0 / taps.count, P(0.0));
            const auto tap = sample_level(along((i + 0.5) / taps.count - 0.5), lod, channels);
            for (std::size_t c = 0; c < N; ++c) mean[c] = mean[c] + tap[c] * Real(weight);
        }
        if constexpr (is_interval<Real>) {
            // A device may take one tap more or fewer, which moves the LOD by up to a level.
            std::array<Real, N> reach = mean;
            for (int i = 0; any(taps.count + 1.0 > static_cast<double>(i)); ++i) {
                const auto under = filter(uv(along(min(static_cast<double>(i) / taps.count, P(1.0)) - 0.5)),
                                          give_or_take(lod, 1.0), channels);
                for (std::size_t c = 0; c < N; ++c) reach[c] = hull(reach[c], under[c].texels);
            }
            const P share = view_.device->anisotropy_share;
            for (std::size_t c = 0; c < N; ++c)
                mean[c] = {lerp(mean[c].lo, reach[c].lo, share), lerp(mean[c].hi, reach[c].hi, share)};
        }
        return mean;
    }

    TextureView view_;
    Vec2d scale_;   // Repeats a unit.
    Vec2d texels_;  // Level-0 texels a unit.
    double log2_texels_ = 0;
    double filter_error_ = 0;
    int anisotropy_ = 1;
};

}  // namespace gt
