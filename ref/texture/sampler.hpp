#pragma once

#include "texture/anisotropic.hpp"
#include "texture/footprint.hpp"
#include "texture/inner_range.hpp"

namespace gt {

inline constexpr Channels<4> rgba{0, 1, 2, 3};

/// Reads a texture as a GPU does. On intervals it gives every value that the device may return.
class Sampler {
public:
    Sampler() = default;

    /// One repeat of the texture spans `repeat` of the caller's units. Texture and device must outlive this.
    Sampler(const TextureView& view, Vec2d repeat, int anisotropy = 1, double lod_bias = 0);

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
        return with_lod_margin(exact + lod_bias_, *view_.device);
    }

    /// In every lane and on any device. It spares a logarithm.
    template <class Real>
    bool surely_magnifies(const Gradients<Real>& gradients) const {
        const auto [ddx, ddy] = gradients.scaled(texels_);
        // No formula's footprint is longer than the two derivatives' hypotenuse.
        const Real squared = square(ddx.x) + square(ddx.y) + square(ddy.x) + square(ddy.y);
        return !any(!(as_interval(squared).hi < magnified_below_));
    }

    /// The bias is a double or a Real.
    template <std::size_t N, class Real, class Bias = double>
    std::array<Real, N> sample(const Footprint<Real>& footprint, const Channels<N>& channels,
                               const Bias& bias = 0) const {
        if (anisotropy_ > 1 && !texture().is_constant())
            return sample_anisotropic(footprint, channels, Real(bias + lod_bias_));
        return sample_level(footprint.at, lod(footprint) + bias, channels);
    }

    template <std::size_t N, class Real>
    std::array<Real, N> sample_level(const Vec2<Real>& at, const Real& lod,
                                     const Channels<N>& channels) const {
        std::array<Real, N> result;
        if (texture().is_constant()) {
            for (std::size_t c = 0; c < N; ++c) result[c] = texture().low[channels[c]];
        } else if constexpr (is_interval<Real>) {
            const auto ranges = filter(uv(at), usable_lod(view_, lod), channels);
            for (std::size_t c = 0; c < N; ++c) result[c] = with_errors(ranges[c], channels[c]);
        } else {
            result = filter(uv(at), usable_lod(view_, lod), channels);
        }
        return result;
    }

    /// A device's coordinate may lie `reach` from `at`, and its level of detail anywhere in `lods`.
    template <class P>
    [[gnu::flatten, gnu::noinline]] std::array<WithInner<P>, 4> sample_with_inner(
        const Vec2<P>& at, const Vec2<P>& reach, const P& lod, const Interval<P>& lods,
        const Channels<4>& channels) const {
        const P usable = usable_lod(view_, lod);
        const Interval<P> all = usable_lod(view_, lods);
        const Interval<P> stretch(max(all.lo, floor(usable)), min(all.hi, -floor(-usable)));
        return with_reader([&]<class Reader>(Reader) {
            return trilinear_with_inner<Reader>(view_, uv(at), uv(reach), usable, stretch, channels);
        });
    }

private:
    template <class Use>
    auto with_reader(const Use& use) const {
        if (texture().texels.format != TexelFormat::rgba8) return use(GeneralReader{});
        return texture().srgb ? use(ByteReader<true>{}) : use(ByteReader<false>{});
    }

    template <std::size_t N, class Real>
    [[gnu::flatten, gnu::noinline]] auto filter(const Vec2<Real>& uv, const Real& lod,
                                                const Channels<N>& channels) const {
        return with_reader([&]<class Reader>(Reader) { return trilinear<Reader>(view_, uv, lod, channels); });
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
        if constexpr (is_interval<Real>) {
            using P = PointOf<Real>;
            const Tolerances& device = *view_.device;
            const AnisotropicRead<P> read = anisotropic_read(uv(footprint.at), gradients, bias);
            std::array<FilterRange<P>, N> ranges;
            if (footprint.explicit_gradients && !device.anisotropy.explicit_gradients) {
                for (std::size_t c = 0; c < N; ++c) ranges[c] = any_texel<P>(channels[c]);
            } else if (device.anisotropy.filter == AnisotropicFilter::ewa) {
                ranges = ewa_by_lane(read, channels);
            } else {
                ranges = tap_filter_range<N>(read, device, [&](const Vec2<Real>& place, const Real& level) {
                    return filter(place, level, channels);
                });
            }
            std::array<Real, N> result;
            for (std::size_t c = 0; c < N; ++c)
                result[c] = with_errors(with_weight_errors(ranges[c], device.anisotropy), channels[c]);
            return result;
        } else {
            const Ellipse<Real> ellipse(gradients, anisotropy_);
            return mean_of_taps<N, Real>(ellipse, [&](const Vec2<Real>& texels) {
                return sample_level(footprint.at + Vec2<Real>{texels.x / texels_.x, texels.y / texels_.y},
                                    ellipse.lod + bias, channels);
            });
        }
    }

    template <class P>
    AnisotropicRead<P> anisotropic_read(const Vec2<Interval<P>>& uv, const Gradients<Interval<P>>& gradients,
                                        const Interval<P>& bias) const {
        const auto levels = static_cast<int>(texture().texels.levels.size());
        return {uv,     gradients,   bias,         texture().width(), texture().height(),
                levels, anisotropy_, view_.filter, view_.min_lod,     view_.max_lod};
    }

    template <class P>
    FilterRange<P> any_texel(int channel) const {
        const Interval<P> all(texture().low[channel], texture().high[channel]);
        return {all, all};
    }

    template <std::size_t N, class P>
    std::array<FilterRange<P>, N> ewa_by_lane(const AnisotropicRead<P>& read,
                                              const Channels<N>& channels) const {
        const auto& [ddx, ddy] = read.gradients;
        const std::array in{split(read.uv.x), split(read.uv.y), split(ddx.x),    split(ddx.y),
                            split(ddy.x),     split(ddy.y),     split(read.bias)};
        std::array<Lanes<Interval<P>>, N> values;
        std::array<Lanes<Interval<P>>, N> texels;
        for (std::size_t i = 0; i < lane_count<P>; ++i) {
            const auto ranges = ewa(anisotropic_read<double>(
                {in[0][i], in[1][i]}, {{in[2][i], in[3][i]}, {in[4][i], in[5][i]}}, in[6][i]));
            for (std::size_t c = 0; c < N; ++c) {
                values[c][i] = ranges[channels[c]].value;
                texels[c][i] = ranges[channels[c]].texels;
            }
        }
        std::array<FilterRange<P>, N> result;
        for (std::size_t c = 0; c < N; ++c)
            result[c] = {join<Interval<P>>(values[c]), join<Interval<P>>(texels[c])};
        return result;
    }

    std::array<FilterRange<double>, 4> ewa(const AnisotropicRead<double>& read) const;

    TextureView view_;
    Vec2d scale_;   // Repeats a unit.
    Vec2d texels_;  // Level-0 texels a unit.
    double log2_texels_ = 0;
    int anisotropy_ = 1;
    double lod_bias_ = 0;
    double magnified_below_ = 0;  // A footprint's squared length in texels.
};

}  // namespace gt
