#pragma once

#include "shader/evaluate/bounded_arithmetic.hpp"

/// The range of a weighted mean, a term at a time: see program/means.hpp.
namespace gt::shader {

/// a / (a + b), which rises with a and falls with b. Where both are 0 it does not matter.
template <class P>
void share(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, const Bounded<P>& b) {
    const P most = a.range.hi / max(a.range.hi + b.range.lo, P(1e-300));
    // However small b is, our own rounding must not take its share away.
    const P rest =
        b.range.hi / max(b.range.hi + a.range.lo, P(1e-300)) + select(b.range.hi > 0.0, P(0x1p-50), P(0.0));
    const P least = max(1.0 - rest, P(0.0));
    step.set(out, {min(least, most), most}, a.range.lo < 0.0 || b.range.lo < 0.0);
}

/// A side that has no share may not have been computed.
template <class P>
void weigh(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, const Bounded<P>& b,
           const Bounded<P>& t) {
    const auto of_those_taken = [&](const P& first, const P& second) {
        return max(select(t.range.lo < 1.0, first, P(0.0)), select(t.range.hi > 0.0, second, P(0.0)));
    };
    out.blame = max(t.blame, of_those_taken(a.blame, b.blame));
    step.set(out, gt::mix(a.range, b.range, t.range));
    out.magnitude = of_those_taken(a.magnitude, b.magnitude);
}

/// Each step rounds the dividend and the divisor, in any order, at no more than the size of the largest term.
template <class P>
void within_mean(const Step<P>& step, Bounded<P>& out, const Bounded<P>& quotient, const Bounded<P>& mean,
                 const Bounded<P>& divisor, double steps) {
    const NumberFormat& format = *step.format;
    const P cancelled = divisor.magnitude / max(divisor.range.hi, P(1e-300));
    const P lost =
        format.underflow * ((steps + 1) * (1.0 + mean.magnitude) / max(divisor.range.lo, P(1e-300)) +
                            mean.magnitude * divisor.magnitude + 1.0);
    const P slack =
        (2 * steps + format.functions.divide_steps + 2) * format.step * mean.magnitude * cancelled + lost;
    const auto known = divisor.range.lo > 0.0 && !(mean.blame > 0.0);
    const Interval<P>& plain = quotient.range;
    const P lo = select(known, min(max(plain.lo, mean.range.lo - slack), plain.hi), plain.lo);
    out.blame = quotient.blame;
    copy(step, out, quotient, 1,
         {lo, select(known, max(min(plain.hi, mean.range.hi + slack), lo), plain.hi)});
    out.additions = quotient.additions;
    if (out.additions > 0)
        out.magnitude =
            max(out.magnitude,
                min(quotient.magnitude, select(known, mean.magnitude * cancelled, quotient.magnitude)));
}

}  // namespace gt::shader
