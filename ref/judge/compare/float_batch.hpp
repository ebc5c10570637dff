#pragma once

#include <bit>
#include <cstdint>
#include <numbers>
#include <xsimd/xsimd.hpp>

/// As many floats as the instruction set holds. xsimd's own log and exp fuse multiplies and adds where they
/// can; these do not, so every width gives the same bits. Each is good to a few units in the last place.
namespace gt::float_batch {

#ifdef __AVX512F__
using Arch = xsimd::avx512f;  // xsimd 8's default would need more of AVX-512 than we build for.
#else
using Arch = xsimd::default_arch;
#endif
using Floats = xsimd::batch<float, Arch>;
using Ints = xsimd::batch<std::int32_t, Arch>;

inline Floats load(const float* from) { return Floats::load_unaligned(from); }

/// With the mantissa m between sqrt(1/2) and sqrt(2), ln m = 2 atanh((m - 1) / (m + 1)).
inline Floats binary_log(const Floats& x) {
    const auto bits = std::bit_cast<Ints>(x);
    const Ints exponent = (bits - std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2)) >> 23;
    const auto m = std::bit_cast<Floats>(bits - (exponent << 23));
    const Floats s = (m - 1.0F) / (m + 1.0F);
    const Floats s2 = s * s;
    const Floats series = (((s2 * (1.0F / 9) + 1.0F / 7) * s2 + 1.0F / 5) * s2 + 1.0F / 3) * s2 + 1.0F;
    return xsimd::to_float(exponent) + s * series * (2 * std::numbers::log2e_v<float>);
}

/// For x within 125 of 0. Taylor's series covers what is left after the nearest whole number.
inline Floats binary_exp(const Floats& x) {
    const Ints whole = xsimd::to_int(x + 128.5F) - 128;
    const Floats r = (x - xsimd::to_float(whole)) * std::numbers::ln2_v<float>;
    const Floats high = ((r * (1.0F / 5040) + 1.0F / 720) * r + 1.0F / 120) * r + 1.0F / 24;
    const Floats series = (((high * r + 1.0F / 6) * r + 0.5F) * r + 1.0F) * r + 1.0F;
    return std::bit_cast<Floats>(std::bit_cast<Ints>(series) + (whole << 23));
}

/// A base below 1e-30 gives 0.
inline Floats raise(const Floats& base, const Floats& exponent) {
    const Floats smallest(1e-30F);
    return xsimd::select(base > smallest, binary_exp(binary_log(xsimd::max(base, smallest)) * exponent),
                         Floats(0.0F));
}

/// For t above 0. A third of the bits, negated, is within 4 % of 1 / cbrt(t); three Newton steps finish it.
inline Floats cube_root(const Floats& t) {
    const Ints third = xsimd::to_int(xsimd::to_float(std::bit_cast<Ints>(t)) * (1.0F / 3));
    const auto improve = [&](const Floats& y) { return y + y * (1.0F / 3) * (1.0F - (t * y) * (y * y)); };
    const Floats inverse = improve(improve(improve(std::bit_cast<Floats>(0x54A2FA8C - third))));
    return t * inverse * inverse;
}

}  // namespace gt::float_batch
