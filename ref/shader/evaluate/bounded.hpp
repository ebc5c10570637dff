#pragma once

#include <limits>

#include "core/math/affine.hpp"
#include "shader/program/operations.hpp"

namespace gt::shader {

/// The most that one float32 operation changes its result, whichever way the device rounds.
inline constexpr double float_step = 0x1p-23;

/// Every value that a device may have in a register.
template <class P>
struct Bounded : Affine<P> {
    /// 0, or a number for what may leave the value undefined. It is then held as 0, so that no NaN gets into
    /// the arithmetic.
    P blame = 0.0;

    /// Equal in two values that are copies of one, as a maximum is of its winner.
    P origin = 0.0;

    // A compiler may add up a sum in any order: how many additions made this, and the total size of what they
    // added.
    int additions = 0;
    P magnitude = 0.0;

    // If `gapped`: in each lane where its ends differ, a stretch of the range that the value cannot take. See
    // gaps.hpp.
    bool gapped = false;
    Interval<P> gap = 0.0;

    auto is_point() const { return !(this->range.lo < this->range.hi); }
};

template <class P>
P size_of(const Interval<P>& x) {
    return max(-x.lo, x.hi);
}

/// One execution of one instruction. It completes a result whose form has been worked out.
template <class P>
struct Step {
    Symbol symbol = 0;  // Later than any before it.
    double blame = 1;

    /// Past this many terms the oldest are merged, or a long loop's time would grow with its square.
    static constexpr std::size_t most_terms = 192;

    /// `fresh` is the error that this step adds, and `undefined` says where it makes the result so.
    /// The operands' blame must be in `out` already.
    [[gnu::noinline, gnu::flatten]] void finish(Bounded<P>& out, Interval<P> range, P fresh,
                                                ConditionOf<P> undefined) const {
        const P total = out.radius + out.loose + fresh;
        range = narrowed(range, out.centre, total);
        undefined = undefined || !(abs(range.lo) < largest) || !(abs(range.hi) < largest);
        out.blame = select(undefined && !(out.blame > 0.0), P(blame), out.blame);
        const auto lost = out.blame > 0.0;
        out.range = {select(lost, P(0.0), range.lo), select(lost, P(0.0), range.hi)};
        out.magnitude = size_of(out.range);
        out.additions = 0;
        out.gapped = false;
        out.origin = static_cast<double>(symbol >> index_bits);

        // A form that is far wider than its range says nothing, and starts afresh.
        const P half = 0.5 * (out.range.hi - out.range.lo);
        const auto restarts = !(total < 16.0 * half);
        if (any(restarts && out.radius > 0.0) || out.size > most_terms)
            fresh = fresh + drop_terms(out, restarts);
        out.centre = select(restarts, middle(out.range), out.centre);
        const P error = select(restarts, half, out.loose + fresh);

        // An error gets a symbol once it is large enough to be worth cancelling. A compiler may fuse a
        // value's last rounding into one of its users and not another, so that much stays loose.
        const auto named = error > 0x1p-17 * out.magnitude;
        out.loose = select(named, min(error, float_step * out.magnitude), error);
        out.append(symbol, error - out.loose);
    }

    void finish(Bounded<P>& out, const Interval<P>& range, const P& fresh = 0.0) const {
        finish(out, range, fresh, never());
    }

    /// A value of which only the range is known.
    void set(Bounded<P>& out, const Interval<P>& range, ConditionOf<P> undefined = never()) const {
        out.clear(1);
        out.centre = middle(range);
        out.loose = 0.0;
        finish(out, range, 0.5 * (range.hi - range.lo), undefined);
    }

    static ConditionOf<P> never() { return P(1.0) < P(0.0); }

    /// A symbol's low bits are the index of the instruction that made it.
    static constexpr unsigned index_bits = 20;

private:
    static constexpr double largest = 0x1p128;

    [[gnu::noinline]] static P drop_terms(Bounded<P>& out, const ConditionOf<P>& all) {
        const std::size_t size = out.size;
        const std::size_t oldest = size > most_terms ? size / 2 : 0;
        P merged = 0.0;
        out.clear(0);
        for (std::size_t i = 0; i < oldest; ++i) merged = merged + abs(out.terms[i]);
        for (std::size_t i = oldest; i < size; ++i)
            out.append(out.symbols[i], select(all, P(0.0), out.terms[i]));
        return merged;
    }
};

/// Widens a range by a share of each end and by `more`. A device may flush a denormal to 0 (D3D11.3 3.1.3.2).
template <class P>
Interval<P> rounded(const Interval<P>& x, const P& share, const P& more = 0.0) {
    constexpr double smallest = 0x1p-126;
    const P lo = x.lo - share * abs(x.lo) - more;
    const P hi = x.hi + share * abs(x.hi) + more;
    return {select(lo < smallest, min(lo, P(0.0)), lo), select(hi > -smallest, max(hi, P(0.0)), hi)};
}

/// The error of rounding a value of this size, as `rounded` allows it.
template <class P>
P rounding(const P& size, const P& share) {
    return share * size + min(size, P(0x1p-126));
}

/// Rounding cannot carry a result across 0 where its operands' signs fix its own.
template <class P>
Interval<P> with_sign(const Interval<P>& x, const ConditionOf<P>& not_negative,
                      const ConditionOf<P>& not_positive) {
    return {select(not_negative, max(x.lo, P(0.0)), x.lo), select(not_positive, min(x.hi, P(0.0)), x.hi)};
}

}  // namespace gt::shader
