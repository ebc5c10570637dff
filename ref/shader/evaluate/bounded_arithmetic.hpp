#pragma once

#include <functional>

#include "shader/evaluate/gaps.hpp"

/// Sums, products and choices of bounded values. Each takes `out` with its operands' blame in it.
namespace gt::shader {

/// A product or function merges the terms under this share of its whole error into its own symbol.
/// A sum never does, since what cancels there may leave only the small ones.
inline constexpr double least_term = 0x1p-8;

template <class P>
void add(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, double sign, const Bounded<P>& b) {
    combine(out, P(1.0), a, P(sign), b);
    const Interval<P> second = b.range * sign;
    const Interval<P> sum = a.range + second;
    const P magnitude = a.magnitude + b.magnitude;
    const bool chain = a.additions + b.additions > 0;

    // In any order, n additions err by at most n steps of the total size (Higham 2002, 4.2). The operands
    // carry their own part of that already.
    const P reordered =
        chain ? step.format->step * ((b.additions + 1.0) * a.magnitude + (a.additions + 1.0) * b.magnitude)
              : P(0.0);
    const auto exact =
        a.is_point() && b.is_point() && step.fits(sum.lo) && step.fits(chain ? magnitude : sum.lo);
    const P share = step.share(exact);
    const P more = select(exact, P(0.0), reordered);
    out.loose = out.loose + step.rounding(sum, share) + more;
    step.finish(out, with_sign(step.rounded(sum, share, more), !(a.range.lo < 0.0 || second.lo < 0.0),
                               !(a.range.hi > 0.0 || second.hi > 0.0)));
    out.additions = a.additions + b.additions + 1;
    out.magnitude = max(out.magnitude, magnitude);
    if (a.gapped || b.gapped)
        carry_gap(step, out, a, b, magnitude, [sign](const auto& x, const auto& y) { return x + y * sign; });
}

/// `product` is the range of the exact product. A compiler may multiply out a sum, and so round at the size
/// of its parts.
template <class P>
void finish_product(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, const Bounded<P>& b,
                    const Interval<P>& product, const P& fresh) {
    const auto exact = a.is_point() && b.is_point() && step.fits(product.lo);
    const P share = step.share(exact);
    const P more = a.additions + b.additions > 0 ? share * a.magnitude * b.magnitude : P(0.0);
    out.loose = out.loose + step.rounding(product, share) + more;
    step.finish(out, with_sign(step.rounded(product, share, more), !(product.lo < 0.0), !(product.hi > 0.0)),
                fresh);
}

template <class P>
void multiply(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, const Bounded<P>& b) {
    const P whole = abs(b.centre) * a.radius + abs(a.centre) * b.radius;
    const P dropped =
        combine(out, b.centre, a, a.centre, b, select(a.radius * b.radius > 0.0, least_term * whole, P(0.0)));
    out.centre = a.centre * b.centre;
    finish_product(step, out, a, b, a.range * b.range, dropped + a.reach() * b.reach());
    if (a.gapped || b.gapped) carry_gap(step, out, a, b, a.magnitude * b.magnitude, std::multiplies{});
}

template <class P>
void square(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
    const P dropped = combine(out, 2.0 * a.centre, a, P(0.0), a, least_term * 2.0 * abs(a.centre) * a.radius);
    const P bend = 0.5 * a.reach() * a.reach();
    out.centre = a.centre * a.centre + bend;
    finish_product(step, out, a, a, gt::square(a.range), dropped + bend);
}

/// Devices compute a + (b - a) t or a (1 - t) + b t, in three or four roundings.
template <class P>
void mix(const Step<P>& step, Bounded<P>& out, Bounded<P>& scratch, const Bounded<P>& a, const Bounded<P>& b,
         const Bounded<P>& t) {
    combine(scratch, 1.0 - t.centre, a, t.centre, b);
    const P slope = b.centre - a.centre;
    const P whole = scratch.radius + abs(slope) * t.radius;
    const P dropped =
        combine<P>(out, P(1.0), scratch, slope, t, select(t.radius > 0.0, least_term * whole, P(0.0)));
    out.centre = scratch.centre;

    const Interval<P> range = gt::mix(a.range, b.range, t.range);
    const P at_most = size_of(t.range);
    const auto exact =
        !(at_most > 0.0) ||
        (a.is_point() && b.is_point() && t.is_point() && step.fits(range.lo) && step.fits(slope) &&
         !(abs(a.centre + slope - b.centre) > 0.0) && !(abs(b.centre - slope - a.centre) > 0.0) &&
         step.fits(slope * t.centre) && step.fits(1.0 - t.centre) && step.fits(b.centre * t.centre) &&
         step.fits(a.centre * t.centre) && step.fits(a.centre * (1.0 - t.centre)));
    const P parts = a.magnitude * (1.0 + at_most) + b.magnitude * at_most;
    const P error = select(exact, P(0.0), 3 * step.format->step * parts);
    // Each of its products may underflow.
    const P lost =
        step.format->half ? select(exact, P(0.0), step.format->underflow * (2.0 + at_most)) : P(0.0);
    out.loose = out.loose + step.rounding(range, P(0.0)) + error + lost;
    const auto between = !(t.range.lo < 0.0 || t.range.hi > 1.0);
    step.finish(out,
                with_sign(step.rounded(range, P(0.0), error + lost),
                          between && !(a.range.lo < 0.0 || b.range.lo < 0.0),
                          between && !(a.range.hi > 0.0 || b.range.hi > 0.0)),
                dropped + t.reach() * (a.reach() + b.reach()),
                !(parts < step.format->overflow) && at_most > 0.0);
}

/// max(d, 0) is slope * d + lift, give or take lift: the chord of its range, with the error centred.
template <class P>
struct Ramp {
    P slope, lift;

    explicit Ramp(const Interval<P>& d) {
        const auto open = d.lo < 0.0 && d.hi > 0.0;
        slope = flag<P>(!(d.lo < 0.0));
        if (any(open)) slope = select(open, d.hi / select(open, d.hi - d.lo, P(1.0)), slope);
        lift = select(open, -0.5 * slope * d.lo, P(0.0));
    }
};

template <class P>
void keep_origin(Bounded<P>& out, const P& share_of_a, const Bounded<P>& a, const Bounded<P>& b) {
    out.origin = select(share_of_a < 1.0, select(share_of_a > 0.0, out.origin, b.origin), a.origin);
}

/// The maximum if `sign` is 1, and the minimum if it is -1.
template <class P>
void extreme(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, const Bounded<P>& b, double sign) {
    const Ramp<P> ramp(difference<P>(a, b) * sign);
    combine(out, ramp.slope, a, 1.0 - ramp.slope, b);
    out.centre = out.centre + sign * ramp.lift;
    step.finish(out, sign > 0 ? max(a.range, b.range) : min(a.range, b.range), ramp.lift);
    keep_origin(out, ramp.slope, a, b);
}

template <class P>
void absolute(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
    const Ramp<P> ramp(a.range);
    combine(out, 2.0 * ramp.slope - 1.0, a, P(0.0), a);
    out.centre = out.centre + 2.0 * ramp.lift;
    step.finish(out, abs(a.range), 2.0 * ramp.lift);
}

/// `a` times 1 or -1, known to lie in `range`.
template <class P>
void copy(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, double sign, const Interval<P>& range,
          const ConditionOf<P>& undefined = Step<P>::never()) {
    combine(out, P(sign), a, P(0.0), a);
    step.finish(out, range, P(0.0), undefined);
    out.origin = sign * a.origin;
    if (a.gapped) set_gap(out, a.gap * sign, P(0.0));
}

/// Where the condition may go either way, the result is the mean of the two, give or take half their
/// difference.
template <class P>
void choose(const Step<P>& step, Bounded<P>& out, const Bounded<P>& condition, const Bounded<P>& a,
            const Bounded<P>& b) {
    const Maybe<ConditionOf<P>> holds{!(condition.range.hi < 1.0), !(condition.range.lo > 0.0)};
    const auto open = holds.yes && holds.no;
    const P share = select(open, P(0.5), flag<P>(holds.yes));
    const P fresh = any(open) ? select(open, 0.5 * size_of(difference<P>(a, b)), P(0.0)) : P(0.0);
    out.blame =
        max(condition.blame, max(select(holds.yes, a.blame, P(0.0)), select(holds.no, b.blame, P(0.0))));
    combine(out, share, a, 1.0 - share, b);
    step.finish(out, select(holds, a.range, b.range), fresh);
    keep_origin(out, share, a, b);
    if (any(open) || a.gapped || b.gapped) gap_between(out, lane_bits(holds.yes), a, lane_bits(holds.no), b);
}

template <class P>
void compare(const Step<P>& step, Bounded<P>& out, Op op, const Bounded<P>& a, const Bounded<P>& b) {
    const auto same = !(abs(a.origin - b.origin) > 0.0);
    const Interval<P> apart = difference<P>(a, b);
    const P lo = select(same, P(0.0), apart.lo);
    const P hi = select(same, P(0.0), apart.hi);
    if (op == Op::less) return step.set(out, {flag<P>(hi < 0.0), flag<P>(lo < 0.0)});
    if (op == Op::less_equal) return step.set(out, {flag<P>(!(hi > 0.0)), flag<P>(!(lo > 0.0))});
    step.set(out, {flag<P>(!(lo < 0.0 || hi > 0.0)),
                   flag<P>(!(lo > 0.0 || hi < 0.0 || lies_in_gap(a, b) || lies_in_gap(b, a)))});
}

/// Across a whole number it takes every value. Just under one, x - floor(x) can round up to 1.
template <class P>
void fract(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
    const P whole = floor(a.range.lo);
    const auto wraps = floor(a.range.hi) > whole;
    combine(out, flag<P>(!wraps), a, P(0.0), a);
    out.centre = select(wraps, P(0.5), out.centre - whole);
    const P error =
        select(whole < 0.0 && !(a.is_point() && step.fits(a.range.lo - whole)), P(step.format->step), P(0.0));
    out.loose = out.loose + error;
    step.finish(out, saturate(give_or_take(fraction(a.range), error)), select(wraps, P(0.5), P(0.0)));
    if (any(wraps))
        set_gap(out, {select(wraps, a.range.hi - whole - 1.0, P(1.0)), a.range.lo - whole}, error);
}

/// The value as the step's format holds it, or as it was.
template <class P>
void round_to(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
    const P share = step.share(a.is_point() && step.fits(a.range.lo));
    Interval<P> range = step.rounded(a.range, share);
    // Rounding passes no number that the format holds, so what was clamped to 1 stays so.
    const auto is_held = [&](const P& end) { return step.fits(end) && !(abs(end) < 0x1p-14); };
    range = {select(is_held(a.range.lo), a.range.lo, range.lo),
             select(is_held(a.range.hi), a.range.hi, range.hi)};
    combine(out, P(1.0), a, P(0.0), a);
    const P error = step.rounding(a.range, share);
    out.loose = out.loose + error;
    step.finish(out, with_sign(range, !(a.range.lo < 0.0), !(a.range.hi > 0.0)));
    if (a.gapped) set_gap(out, a.gap, error);
}

}  // namespace gt::shader
