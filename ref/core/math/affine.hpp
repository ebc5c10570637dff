#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "core/math/interval.hpp"

/// Affine forms (Stolfi and de Figueiredo 1997). A value is its centre plus a multiple of each of some
/// unknowns between -1 and 1. Values that share an unknown move together, so an error can cancel, as that of
/// a weight does between a weighted sum and the sum of weights.
///
/// Those multiples, the terms, take most of the work. So they are floats, and a block of lanes shares one
/// list.
namespace gt {

inline constexpr std::size_t block_lanes = 32;

struct alignas(64) FloatRow : std::array<float, block_lanes> {};

/// Names an unknown. Each lane has one of its own under that name.
using Symbol = std::uint64_t;

/// A form's terms must be smaller than this together, and a factor counts only if it is smaller than the
/// next. Then no float overflows, and all that underflows is less than `terms_underflow`.
inline constexpr double largest_radius = 0x1p40;
inline constexpr float largest_factor = 0x1p60F;
inline constexpr double terms_underflow = 0x1p-104;

/// The share of their size that terms may lose in two combinations: the factor's rounding, the product's and
/// the sum's in each, and their own. A sum of their sizes, of at most 512, may lose the second.
inline constexpr double terms_rounding = 8 * float_unit;
inline constexpr double radius_rounding = 512 * float_unit;

struct Terms {
    std::size_t size = 0;
    std::vector<Symbol> symbols;  // Rising. Both lists may be longer than `size`.
    std::vector<FloatRow> rows;

    /// Leaves none, and room for this many.
    void clear(std::size_t room) {
        if (symbols.size() < room) grow(room + 8);
        size = 0;
    }

    [[gnu::noinline]] void grow(std::size_t room) {
        symbols.resize(room);
        rows.resize(room);
    }
};

/// For ka a + kb b. A term that is no larger than `least` is left out.
struct Factors {
    FloatRow a, b, least;
};

/// The total sizes of the terms that a combination kept, and of those that it left out.
struct TermSums {
    FloatRow kept, dropped;
};

/// Makes `out` the terms of ka a + kb b, with room for one more. A term that is 0 in all lanes goes, which
/// changes no lane's result. F is a float, or a pack of them.
template <class F, bool Drops>
[[gnu::noinline, gnu::flatten]] void combine(Terms& out, const Terms& a, const Terms& b,
                                             const Factors& factors, TermSums& sums) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): F may be float.
    constexpr std::size_t width = sizeof(F) / sizeof(float);
    constexpr std::size_t parts = block_lanes / width;
    using std::abs;  // Of a float, it gives a float.
    const auto part = [](const FloatRow& row, std::size_t k) { return load_floats<F>(&row[k * width]); };
    std::array<F, parts> ka, kb, kept, dropped;  // NOLINT(readability-isolate-declaration)
    F most_a = 0.0F;
    F most_b = 0.0F;
    for (std::size_t k = 0; k < parts; ++k) {
        const auto usable = abs(part(factors.a, k)) + abs(part(factors.b, k)) < F(largest_factor);
        ka[k] = F(select(usable, part(factors.a, k), F(0.0F)));
        kb[k] = F(select(usable, part(factors.b, k), F(0.0F)));
        kept[k] = 0.0F;
        dropped[k] = F(select(usable, F(0.0F), F(std::numeric_limits<float>::infinity())));
        most_a = most_a + abs(ka[k]);
        most_b = most_b + abs(kb[k]);
    }
    const std::size_t m = any(F(0.0F) < most_a) ? a.size : 0;
    const std::size_t n = any(F(0.0F) < most_b) ? b.size : 0;
    out.clear(m + n + 1);

    Symbol* const symbols = out.symbols.data();
    FloatRow* const rows = out.rows.data();
    std::size_t size = 0;
    const auto put = [&](Symbol symbol, const auto& term_at) {
        F total;
        for (std::size_t k = 0; k < parts; ++k) {
            F term = term_at(k);
            if constexpr (Drops) {
                const F whole = term;
                term = F(select(part(factors.least, k) < abs(whole), whole, F(0.0F)));
                dropped[k] = dropped[k] + abs(whole - term);
            }
            store(&rows[size][k * width], term);
            kept[k] = kept[k] + abs(term);
            total = k == 0 ? abs(term) : total + abs(term);
        }
        symbols[size] = symbol;
        size += any(F(0.0F) < total) ? 1 : 0;
    };
    const Symbol* const left = a.symbols.data();
    const Symbol* const right = b.symbols.data();
    const FloatRow* const x = a.rows.data();
    const FloatRow* const y = b.rows.data();
    std::size_t i = 0;
    std::size_t j = 0;
    const auto of_a = [&](std::size_t k) { return ka[k] * part(x[i], k); };
    const auto of_b = [&](std::size_t k) { return kb[k] * part(y[j], k); };
    while (i < m && j < n) {
        if (left[i] == right[j]) {
            put(left[i], [&](std::size_t k) { return of_a(k) + of_b(k); });
            ++i;
            ++j;
        } else if (left[i] < right[j]) {
            put(left[i], of_a);
            ++i;
        } else {
            put(right[j], of_b);
            ++j;
        }
    }
    for (; i < m; ++i) put(left[i], of_a);
    for (; j < n; ++j) put(right[j], of_b);
    out.size = size;
    for (std::size_t k = 0; k < parts; ++k) {
        store(&sums.kept[k * width], kept[k]);
        store(&sums.dropped[k * width], dropped[k]);
    }
}

/// The part of `range` within `radius` of `centre`. The margin is for the rounding of the form's own doubles.
template <class P>
Interval<P> narrowed(const Interval<P>& range, const P& centre, const P& radius) {
    const P reach = radius + 0x1p-44 * (radius + abs(centre));
    const P lo = min(max(range.lo, centre - reach), range.hi);
    return {lo, max(min(range.hi, centre + reach), lo)};
}

}  // namespace gt
