#pragma once

#include <cstdint>
#include <vector>

#include "core/math/interval.hpp"

/// Affine forms (Stolfi and de Figueiredo 1997). A value is its centre plus a multiple of each of some
/// unknowns between -1 and 1. Values that share an unknown move together, so an error can cancel, as that of
/// a weight does between a weighted sum and the sum of weights.
namespace gt {

/// Names an unknown. The lanes of a pack share the list of symbols, and each has unknowns of its own.
using Symbol = std::uint64_t;

template <class P>
struct Affine {
    Interval<P> range = 0.0;  // Kept beside the form; each narrows the other.
    P centre = 0.0;
    P radius = 0.0;  // The sum of the terms' sizes.
    P loose = 0.0;   // A further error, which nothing shares.

    std::size_t size = 0;
    std::vector<Symbol> symbols;  // Rising. Both lists may be longer than `size`.
    std::vector<P> terms;

    /// The furthest that the value can be from the centre.
    P reach() const { return max(range.hi - centre, centre - range.lo); }

    /// Leaves no terms, and room for this many.
    void clear(std::size_t room) {
        if (symbols.size() < room) grow(room + 8);
        size = 0;
        radius = 0.0;
    }

    [[gnu::noinline]] void grow(std::size_t room) {
        symbols.resize(room);
        terms.resize(room);
    }

    /// There must be room. A term that is 0 in all lanes is dropped, which changes no lane's result.
    void append(Symbol symbol, const P& term) {
        symbols[size] = symbol;
        terms[size] = term;
        radius = radius + abs(term);
        size += any(abs(term) > 0.0) ? 1 : 0;
    }
};

/// Calls visit(symbol, term) for each term of ka a + kb b.
template <class P, class Visit>
void for_each_term(const P& ka, const Affine<P>& a, const P& kb, const Affine<P>& b, const Visit& visit) {
    const std::size_t m = any(abs(ka) > 0.0) ? a.size : 0;
    const std::size_t n = any(abs(kb) > 0.0) ? b.size : 0;
    const Symbol* const left = a.symbols.data();
    const Symbol* const right = b.symbols.data();
    const P* const x = a.terms.data();
    const P* const y = b.terms.data();
    std::size_t i = 0;
    std::size_t j = 0;
    while (i < m && j < n) {
        if (left[i] == right[j]) {
            visit(left[i], ka * x[i] + kb * y[j]);
            ++i;
            ++j;
        } else if (left[i] < right[j]) {
            visit(left[i], ka * x[i]);
            ++i;
        } else {
            visit(right[j], kb * y[j]);
            ++j;
        }
    }
    for (; i < m; ++i) visit(left[i], ka * x[i]);
    for (; j < n; ++j) visit(right[j], kb * y[j]);
}

/// Makes the form of `out` ka a + kb b, with room for one more term, and leaves its range alone.
/// Terms no larger than `least` are left out; the result is the sum of their sizes.
template <class P>
[[gnu::noinline, gnu::flatten]] P combine(Affine<P>& out, const P ka, const Affine<P>& a, const P kb,
                                          const Affine<P>& b, const P least = 0.0) {
    out.clear(a.size + b.size + 1);
    Symbol* const symbols = out.symbols.data();
    P* const terms = out.terms.data();
    std::size_t size = 0;
    P kept = 0.0;
    P dropped = 0.0;
    for_each_term(ka, a, kb, b, [&](Symbol symbol, const P& term) {
        const auto keeps = abs(term) > least;
        symbols[size] = symbol;
        terms[size] = select(keeps, term, P(0.0));
        kept = kept + select(keeps, abs(term), P(0.0));
        dropped = dropped + select(keeps, P(0.0), abs(term));
        size += any(keeps) ? 1 : 0;
    });
    out.size = size;
    out.radius = kept;
    out.centre = ka * a.centre + kb * b.centre;
    out.loose = abs(ka) * a.loose + abs(kb) * b.loose;
    return dropped;
}

/// The part of `range` within `radius` of `centre`. The margin is for the rounding of the form's own doubles.
template <class P>
Interval<P> narrowed(const Interval<P>& range, const P& centre, const P& radius) {
    const P reach = radius + 0x1p-44 * (radius + abs(centre));
    const P lo = min(max(range.lo, centre - reach), range.hi);
    return {lo, max(min(range.hi, centre + reach), lo)};
}

/// The range of a - b. The forms are consulted only where the two ranges leave its sign open.
template <class P>
Interval<P> difference(const Affine<P>& a, const Affine<P>& b) {
    const Interval<P> plain = a.range - b.range;
    const auto open = plain.lo < 0.0 && plain.hi > 0.0;
    if (!any(open)) return plain;
    P radius = a.loose + b.loose + 0x1p-44 * (abs(a.centre) + abs(b.centre));
    for_each_term(P(1.0), a, P(-1.0), b, [&](Symbol, const P& term) { radius = radius + abs(term); });
    const Interval<P> tight = narrowed(plain, a.centre - b.centre, radius);
    return {select(open, tight.lo, plain.lo), select(open, tight.hi, plain.hi)};
}

}  // namespace gt
