#pragma once

#include <limits>

#include "core/math/affine.hpp"
#include "shader/evaluate/number_format.hpp"

namespace gt::shader {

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
    const NumberFormat* format = nullptr;

    /// Past this many terms the oldest are merged, or a long loop's time would grow with its square.
    static constexpr std::size_t most_terms = 192;

    /// `fresh` is the error that this step adds, and `undefined` says where it makes the result so.
    /// The operands' blame must be in `out` already.
    [[gnu::noinline, gnu::flatten]] void finish(Bounded<P>& out, Interval<P> range, P fresh,
                                                ConditionOf<P> undefined) const {
        const P total = out.radius + out.loose + fresh;
        range = narrowed(range, out.centre, total);
        undefined = undefined || !(abs(range.lo) < format->overflow) || !(abs(range.hi) < format->overflow);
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
        out.loose = select(named, min(error, format->step * out.magnitude), error);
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

    /// Widens a range by a share of each end and by `more`. A device may flush a denormal to 0.
    /// `once` says that the share is that of one correct rounding.
    Interval<P> rounded(const Interval<P>& x, const P& share, const P& more = 0.0, bool once = true) const {
        if (format->half) {
            return {x.lo - half_error(abs(x.lo), abs(x.lo), share, once) - more,
                    x.hi + half_error(abs(x.hi), abs(x.hi), share, once) + more};
        }
        constexpr double smallest = 0x1p-126;
        const P lo = x.lo - share * abs(x.lo) - more;
        const P hi = x.hi + share * abs(x.hi) + more;
        // A device that keeps a denormal rounds it, to less than twice its size.
        return {select(abs(lo) < smallest, min(lo + lo, P(0.0)), lo),
                select(abs(hi) < smallest, max(hi + hi, P(0.0)), hi)};
    }

    /// The error of rounding any value of a range, as `rounded` allows it.
    P rounding(const Interval<P>& x, const P& share, bool once = true) const {
        const P size = size_of(x);
        return format->half ? half_error(size, abs(x).lo, share, once)
                            : share * size + min(size, P(0x1p-126));
    }

    /// One rounding's share, unless the result is `exact`.
    P share(const ConditionOf<P>& exact) const { return select(exact, P(0.0), P(format->step)); }
    ConditionOf<P> fits(const P& x) const { return fits_float(x, format->splitter); }

    static ConditionOf<P> never() { return P(1.0) < P(0.0); }

    /// A symbol's low bits are the index of the instruction that made it.
    static constexpr unsigned index_bits = 20;

private:
    /// A half's rounding is by its binade, which is up to twice as narrow as by its size.
    [[gnu::noinline]] P half_error(const P& size, const P& least, const P& share, bool once) const {
        return share * (once ? first_place(size) : size) +
               select(least < 0x1p-14, min(size, P(format->underflow)), P(0.0));
    }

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

/// Rounding cannot carry a result across 0 where its operands' signs fix its own.
template <class P>
Interval<P> with_sign(const Interval<P>& x, const ConditionOf<P>& not_negative,
                      const ConditionOf<P>& not_positive) {
    return {select(not_negative, max(x.lo, P(0.0)), x.lo), select(not_positive, min(x.hi, P(0.0)), x.hi)};
}

}  // namespace gt::shader
