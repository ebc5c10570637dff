#pragma once

#include "core/math/probe.hpp"
#include "kernel_case.hpp"
#include "render/shade/biplanar.hpp"
#include "render/shade/height_fade.hpp"
#include "render/shade/height_splat.hpp"
#include "render/shade/noise.hpp"
#include "render/shade/normals.hpp"
#include "render/shade/splat_lerp.hpp"

/// The benchmarked kernels. To add one, write a lambda over `in(k)`, the pixel's k-th input, and list it
/// below.
namespace gt::bench {

template <class Real>
struct PixelInputs {
    const CaseInputs& all;
    std::size_t pixel;

    /// As an interval, it has an 8-bit filter's error.
    Real operator()(std::size_t k, double error = 1.0 / 255) const {
        return give_or_take(Real(LaneTraits<PointOf<Real>>::load(&all.values[k][pixel])), error);
    }

    PerLayer<Real> layers(std::size_t first, std::size_t count) const {
        PerLayer<Real> values;
        for (std::size_t k = first; k < first + count; ++k) values.push_back((*this)(k));
        return values;
    }
};

/// Seven masks and eight heights to eight weights, and one channel blended by them.
inline constexpr auto terrain400_case = []<class Real>(const PixelInputs<Real>& in) {
    const Mixture<Real> mixture =
        height_splat(in.layers(7, 8), mask_weights(in.layers(0, 7)), terrain400_splat(0.05), NoProbe{});
    return mixture.mean([&](std::size_t j) { return in(15 + j); });
};

/// The same job, by stacking.
inline constexpr auto terrain200_case = []<class Real>(const PixelInputs<Real>& in) {
    Real value = in(15);
    for (std::size_t j = 1; j < 8; ++j)
        value = mix(value, in(15 + j), splat_lerp(in(7 + j), in(j - 1), 0.05, 0.6));
    return value;
};

inline constexpr auto unity_case = []<class Real>(const PixelInputs<Real>& in) {
    const PerLayer<Real> weights = unity_height_splat(in.layers(7, 4), in.layers(0, 4), 0.05, NoProbe{});
    return weights[0] * in(15) + weights[1] * in(16) + weights[2] * in(17) + weights[3] * in(18);
};

inline constexpr auto biplanar_case = []<class Real>(const PixelInputs<Real>& in) {
    const auto [x, y, z] = biplanar_weights(upright_normal(to_signed(in(0)), to_signed(in(1))), 8);
    return Mixture<Real>({x, y, z}).mean([&](std::size_t axis) { return in(2 + axis); });
};

inline constexpr auto fade_case = []<class Real>(const PixelInputs<Real>& in) {
    const Real mask = height_fade(300.0 * in(0), 5, 200);
    return saturate(dither_fade(mask, noise_gate(mask), to_signed(in(1)), 0.6));
};

/// Input 23 rises steadily, as a position does along a row.
inline constexpr auto noise_case = []<class Real>(const PixelInputs<Real>& in) {
    return gradient_noise(Vec3<Real>{2.0 * in(23, 1e-5), in(23, 1e-5), Real(0.3)});
};

inline constexpr auto sampler_case = []<class Real>(const PixelInputs<Real>& in) {
    const Real along = in(23, 1e-5);
    const auto [r, g, b, a] =
        in.all.sampler.sample_level(Vec2<Real>{along, 0.3 * along}, 1.2 + 0.5 * along, rgba);
    return r + g + b + a;
};

template <class Real, auto Kernel>
void run_case(const CaseInputs& inputs, CaseResults& results) {
    for (std::size_t pixel = 0; pixel < case_pixels; pixel += lane_count<Real>) {
        store(&results[pixel], middle(Kernel(PixelInputs<Real>{inputs, pixel})));
    }
}

template <class P, auto Kernel>
constexpr KernelCase make_case(std::string_view name) {
    return {name, run_case<P, Kernel>, run_case<Interval<P>, Kernel>};
}

template <class P>
inline constexpr std::array kernel_cases{make_case<P, terrain400_case>("Kernel/height_splat"),
                                         make_case<P, terrain200_case>("Kernel/terrain200_stack"),
                                         make_case<P, unity_case>("Kernel/unity_splat"),
                                         make_case<P, biplanar_case>("Kernel/biplanar"),
                                         make_case<P, fade_case>("Kernel/fade"),
                                         make_case<P, noise_case>("Kernel/noise"),
                                         make_case<P, sampler_case>("Sampler/trilinear")};

}  // namespace gt::bench
