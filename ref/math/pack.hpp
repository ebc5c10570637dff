#pragma once

#include <immintrin.h>
#include <sleef.h>

#include <bit>
#include <xsimd/xsimd.hpp>

#include "math/lanes.hpp"

/// Four or eight doubles that give, lane by lane, the bits that `double` gives.
/// Only for files built with AVX2 or AVX-512; see cmake/InstructionSets.cmake.
namespace gt {

#ifdef __AVX512F__
using Batch = xsimd::batch<double, xsimd::avx512f>;
inline constexpr const char* isa_name = "avx512";
#define GT_FOR_ISA(name) name##_avx512
#else
using Batch = xsimd::batch<double, xsimd::avx2>;
inline constexpr const char* isa_name = "avx2";
#define GT_FOR_ISA(name) name##_avx2
#endif

struct PackMask {
    Batch::batch_bool_type bits;

    friend PackMask operator&&(PackMask a, PackMask b) { return {a.bits & b.bits}; }
    friend PackMask operator||(PackMask a, PackMask b) { return {a.bits | b.bits}; }
    friend PackMask operator!(PackMask a) { return {~a.bits}; }
    friend bool any(PackMask a) { return xsimd::any(a.bits); }
};

struct Pack {
    Batch v;

    Pack() = default;
    Pack(double x) : v(x) {}
    Pack(Batch x) : v(x) {}

    friend Pack operator+(Pack a, Pack b) { return a.v + b.v; }
    friend Pack operator-(Pack a, Pack b) { return a.v - b.v; }
    friend Pack operator*(Pack a, Pack b) { return a.v * b.v; }
    friend Pack operator/(Pack a, Pack b) { return a.v / b.v; }
    friend Pack operator-(Pack a) { return a.v ^ Batch(-0.0); }
    friend PackMask operator<(Pack a, Pack b) { return {a.v < b.v}; }
    friend PackMask operator>(Pack a, Pack b) { return {b.v < a.v}; }

    friend Pack min(Pack a, Pack b) { return xsimd::min(a.v, b.v); }
    friend Pack max(Pack a, Pack b) { return xsimd::max(a.v, b.v); }
    friend Pack abs(Pack a) { return a.v & Batch(std::bit_cast<double>(~0ULL >> 1U)); }
    friend Pack sqrt(Pack a) { return xsimd::sqrt(a.v); }
    friend Pack floor(Pack a) { return xsimd::floor(a.v); }
    friend Pack select(PackMask c, Pack a, Pack b) { return xsimd::select(c.bits, a.v, b.v); }
    friend void store(double* to, Pack a) { a.v.store_unaligned(to); }
};

template <>
struct LaneTraits<Pack> {
    static constexpr std::size_t count = Batch::size;
    using Point = Pack;
    using Single = double;
    static constexpr bool is_interval = false;

    static std::array<double, count> split(Pack x) {
        std::array<double, count> lanes;
        store(lanes.data(), x);
        return lanes;
    }
    static Pack join(const std::array<double, count>& lanes) { return Batch::load_unaligned(lanes.data()); }
};

// xsimd 8 has no gather, no half-width integers and no SLEEF, so these use each set's own intrinsics.
// NOLINTBEGIN(portability-simd-intrinsics)
#ifdef __AVX512F__
inline Pack log2(Pack x) { return Batch(Sleef_cinz_log2d8_u35avx512fnofma(x.v)); }
inline Pack exp2(Pack x) { return Batch(Sleef_cinz_exp2d8_u35avx512fnofma(x.v)); }
inline unsigned lane_bits(PackMask condition) { return condition.bits.data; }
inline double least_lane(Pack x) { return _mm512_reduce_min_pd(x.v); }
inline double greatest_lane(Pack x) { return _mm512_reduce_max_pd(x.v); }

struct TexelWords {
    __m256i words;

    __m256i code(int channel) const {
        return _mm256_and_si256(_mm256_srlv_epi32(words, _mm256_set1_epi32(8 * channel)),
                                _mm256_set1_epi32(255));
    }
    Pack byte(int channel) const { return Batch(_mm512_cvtepi32_pd(code(channel))); }
    Pack look_up(int channel, const double* table) const {
        return Batch(_mm512_i32gather_pd(code(channel), table, 8));
    }
};

inline TexelWords gather_words(const std::uint8_t* texels, Pack index) {
    return {_mm256_i32gather_epi32(reinterpret_cast<const int*>(texels), _mm512_cvttpd_epi32(index.v), 4)};
}
#else
inline Pack log2(Pack x) { return Batch(Sleef_cinz_log2d4_u35avx(x.v)); }
inline Pack exp2(Pack x) { return Batch(Sleef_cinz_exp2d4_u35avx(x.v)); }
inline unsigned lane_bits(PackMask condition) {
    return static_cast<unsigned>(_mm256_movemask_pd(condition.bits));
}

inline double least_lane(Pack x) {
    const auto lanes = split(x);
    return min(min(lanes[0], lanes[1]), min(lanes[2], lanes[3]));
}
inline double greatest_lane(Pack x) { return -least_lane(-x); }

struct TexelWords {
    __m128i words;

    __m128i code(int channel) const {
        return _mm_and_si128(_mm_srlv_epi32(words, _mm_set1_epi32(8 * channel)), _mm_set1_epi32(255));
    }
    Pack byte(int channel) const { return Batch(_mm256_cvtepi32_pd(code(channel))); }
    Pack look_up(int channel, const double* table) const {
        return Batch(_mm256_i32gather_pd(table, code(channel), 8));
    }
};

inline TexelWords gather_words(const std::uint8_t* texels, Pack index) {
    return {_mm_i32gather_epi32(reinterpret_cast<const int*>(texels), _mm256_cvttpd_epi32(index.v), 4)};
}
#endif
// NOLINTEND(portability-simd-intrinsics)

}  // namespace gt
