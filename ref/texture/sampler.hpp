#pragma once

#include "texture/anisotropic.hpp"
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
        return with_lod_margin(exact, *view_.device);
    }

    /// The bias is a double or a Real.
    template <std::size_t N, class Real, class Bias = double>
    std::array<Real, N> sample(const Footprint<Real>& footprint, const Channels<N>& channels,
                               const Bias& bias = 0) const {
        if (anisotropy_ > 1 && !texture().is_constant())
            return sample_anisotropic(footprint, channels, Real(bias));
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

    template <class P>
    Interval<P> with_errors(const FilterRange<P>& range, int channel) const {
        return with_device_errors(range, is_wide(texture().texels.format), texture().srgb && channel < 3,
                                  *view_.device);
    }

    template <std::size_t N, class Real>
    [[gnu::noinline]] std::array<Real, N> sample_anisotropic(const Footprint<Real>& footprint,
                                                             const Channels<N>& channels,
                                                             const Real& bias) const {
        const Gradients<Real> gradients = footprint.gradients.scaled(texels_);
        const Ellipse<PointOf<Real>> ellipse(gradients, anisotropy_);
        const auto moved = [&](const Vec2<Real>& texels) {
            return footprint.at + Vec2<Real>{texels.x / texels_.x, texels.y / texels_.y};
        };
        const Real lod = with_lod_margin(Real(ellipse.lod + bias), *view_.device);
        auto mean = mean_of_taps<N, Real>(
            ellipse, [&](const Vec2<Real>& offset) { return sample_level(moved(offset), lod, channels); });
        if constexpr (is_interval<Real>) {
            const Real smooth_lod =
                with_lod_margin(shorter_side_lod(gradients, anisotropy_) + bias, *view_.device);
            stray_from_taps(mean, ellipse, lod, usable_lod(view_, smooth_lod), view_.device->anisotropy_share,
                            [&](const Vec2<Real>& offset, const Real& level) {
                                return filter(uv(moved(offset)), level, channels);
                            });
        }
        return mean;
    }

    TextureView view_;
    Vec2d scale_;   // Repeats a unit.
    Vec2d texels_;  // Level-0 texels a unit.
    double log2_texels_ = 0;
    int anisotropy_ = 1;
};

}  // namespace gt
