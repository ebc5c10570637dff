#pragma once

#include <immintrin.h>
#include <sleef.h>

#include <bit>
#include <xsimd/xsimd.hpp>

#include "core/math/lanes.hpp"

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

/// Twice as many floats, with the bits that `float` gives.
struct FloatPack {
    using Floats = xsimd::batch<float, Batch::arch_type>;
    struct Mask {
        Floats::batch_bool_type bits;
        friend bool any(Mask a) { return xsimd::any(a.bits); }
    };
    Floats v;

    FloatPack() = default;
    FloatPack(float x) : v(x) {}
    FloatPack(Floats x) : v(x) {}
    static FloatPack load(const float* from) { return Floats::load_unaligned(from); }

    friend FloatPack operator+(FloatPack a, FloatPack b) { return a.v + b.v; }
    friend FloatPack operator-(FloatPack a, FloatPack b) { return a.v - b.v; }
    friend FloatPack operator*(FloatPack a, FloatPack b) { return a.v * b.v; }
    friend Mask operator<(FloatPack a, FloatPack b) { return {a.v < b.v}; }
    friend FloatPack abs(FloatPack a) { return a.v & Floats(std::bit_cast<float>(~0U >> 1U)); }
    friend FloatPack select(Mask c, FloatPack a, FloatPack b) { return xsimd::select(c.bits, a.v, b.v); }
    friend void store(float* to, FloatPack a) { a.v.store_unaligned(to); }
};

inline Pack widened(const float* from);

template <>
struct LaneTraits<Pack> {
    static constexpr std::size_t count = Batch::size;
    using Point = Pack;
    using Single = double;
    using Floats = FloatPack;
    static constexpr bool is_interval = false;

    static std::array<double, count> split(Pack x) {
        std::array<double, count> lanes;
        store(lanes.data(), x);
        return lanes;
    }
    static Pack load(const double* from) { return Batch::load_unaligned(from); }
    static Pack load(const float* from) { return widened(from); }
    static Pack join(const std::array<double, count>& lanes) { return Batch::load_unaligned(lanes.data()); }
};

using WordBatch = xsimd::batch<std::uint64_t, Batch::arch_type>;

// xsimd 8 has no SLEEF and no gather of this kind, so these use each set's own intrinsics.
// NOLINTBEGIN(portability-simd-intrinsics)

/// Four lanes of 8 bytes each. Plain loads: the gather instructions are microcoded on many CPUs.
template <class Load>
__m256i load_four(const Load& lane, int first) {
    return _mm256_set_m128i(_mm_unpacklo_epi64(lane(first + 2), lane(first + 3)),
                            _mm_unpacklo_epi64(lane(first), lane(first + 1)));
}

#ifdef __AVX512F__
inline Pack log2(Pack x) { return Batch(Sleef_cinz_log2d8_u35avx512fnofma(x.v)); }
inline Pack exp2(Pack x) { return Batch(Sleef_cinz_exp2d8_u35avx512fnofma(x.v)); }
inline Pack sine(Pack x) { return Batch(Sleef_cinz_sind8_u35avx512fnofma(x.v)); }
inline Pack cosine(Pack x) { return Batch(Sleef_cinz_cosd8_u35avx512fnofma(x.v)); }
inline Pack widened(const float* from) { return Batch(_mm512_cvtps_pd(_mm256_loadu_ps(from))); }
inline void store(float* to, Pack x) { _mm256_storeu_ps(to, _mm512_cvtpd_ps(x.v)); }
inline unsigned lane_bits(PackMask condition) { return condition.bits.data; }
inline double least_lane(Pack x) { return _mm512_reduce_min_pd(x.v); }

inline WordBatch bits_of(Pack x) { return _mm512_castpd_si512(x.v); }
inline WordBatch byte_of(WordBatch words, int index) { return (words >> 8 * index) & WordBatch(255); }
inline Pack from_whole(WordBatch n) { return Batch(_mm512_cvtepu64_pd(n)); }
inline Pack gather_doubles(const double* table, WordBatch at) {
    return Batch(_mm512_i64gather_pd(at, table, 8));
}
inline void store_ints(int* to, Pack x) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm512_cvttpd_epi32(x.v));
}
template <class Load>
WordBatch load_lanes(const Load& lane) {
    return _mm512_inserti64x4(_mm512_castsi256_si512(load_four(lane, 0)), load_four(lane, 4), 1);
}
#else
inline Pack log2(Pack x) { return Batch(Sleef_cinz_log2d4_u35avx(x.v)); }
inline Pack exp2(Pack x) { return Batch(Sleef_cinz_exp2d4_u35avx(x.v)); }
inline Pack sine(Pack x) { return Batch(Sleef_cinz_sind4_u35avx(x.v)); }
inline Pack cosine(Pack x) { return Batch(Sleef_cinz_cosd4_u35avx(x.v)); }
inline Pack widened(const float* from) { return Batch(_mm256_cvtps_pd(_mm_loadu_ps(from))); }
inline void store(float* to, Pack x) { _mm_storeu_ps(to, _mm256_cvtpd_ps(x.v)); }
inline unsigned lane_bits(PackMask condition) {
    return static_cast<unsigned>(_mm256_movemask_pd(condition.bits));
}

inline double least_lane(Pack x) {
    const auto lanes = split(x);
    return min(min(lanes[0], lanes[1]), min(lanes[2], lanes[3]));
}

inline WordBatch bits_of(Pack x) { return _mm256_castpd_si256(x.v); }
inline WordBatch byte_of(WordBatch words, int index) {
    // A shuffle, whose control bytes of 255 give 0. It counts bytes within each half of the register.
    alignas(32) static constexpr auto controls = [] {
        std::array<std::array<std::uint64_t, 4>, 8> all{};
        for (std::uint64_t i = 0; i < 32; ++i) all[i / 4][i % 4] = ~std::uint64_t{255} | (i / 4 + i % 2 * 8);
        return all;
    }();
    return _mm256_shuffle_epi8(words, WordBatch::load_aligned(controls[index].data()));
}
inline Pack from_whole(WordBatch n) { return Batch(_mm256_castsi256_pd(n | bits_of(0x1p52))) - 0x1p52; }
inline Pack gather_doubles(const double* table, WordBatch at) {
    return Batch(_mm256_i64gather_pd(table, at, 8));
}
inline void store_ints(int* to, Pack x) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_cvttpd_epi32(x.v));
}
template <class Load>
WordBatch load_lanes(const Load& lane) {
    return load_four(lane, 0);
}
#endif
// NOLINTEND(portability-simd-intrinsics)

struct TexelPairs {
    WordBatch bytes;

    WordBatch code(int index) const { return byte_of(bytes, index); }
    Pack byte(int index) const { return from_whole(code(index)); }
    Pack look_up(int index, const double* table) const { return gather_doubles(table, code(index)); }
};

/// Texels that lie side by side, as they do except at a texture's edge, take one load.
inline TexelPairs load_texel_pairs(const std::uint8_t* texels, Pack row, Pack left, Pack right) {
    std::array<int, Batch::size> first;
    store_ints(first.data(), row + left);
    const auto address = [texels](int index) { return texels + 4 * static_cast<std::ptrdiff_t>(index); };
    if (!any(!(left < right))) return {load_lanes([&](int i) { return _mm_loadu_si64(address(first[i])); })};
    std::array<int, Batch::size> second;
    store_ints(second.data(), row + right);
    return {load_lanes([&](int i) {
        return _mm_unpacklo_epi32(_mm_loadu_si32(address(first[i])), _mm_loadu_si32(address(second[i])));
    })};
}

}  // namespace gt
