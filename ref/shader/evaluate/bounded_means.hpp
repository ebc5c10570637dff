#pragma once

#include "shader/evaluate/bounded_arithmetic.hpp"

/// The range of a weighted mean, a term at a time: see program/means.hpp.
namespace gt::shader {

/// a / (a + b), which rises with a and falls with b. Where both are 0 it does not matter.
template <class P>
[[gnu::flatten]] void share(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& first,
                            const BoundedBlock<P>& second) {
    step.set_where(out, [&](std::size_t i) {
        const Interval<P>& a = first[i].range;
        const Interval<P>& b = second[i].range;
        const P most = a.hi / max(a.hi + b.lo, P(1e-300));
        // However small b is, our own rounding must not take its share away.
        const P rest = b.hi / max(b.hi + a.lo, P(1e-300)) + select(b.hi > 0.0, P(0x1p-50), P(0.0));
        return std::pair(Interval<P>(min(max(1.0 - rest, P(0.0)), most), most), a.lo < 0.0 || b.lo < 0.0);
    });
}

/// A side that has no share may not have been computed.
template <class P>
[[gnu::flatten]] void weigh(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a,
                            const BoundedBlock<P>& b, const BoundedBlock<P>& t) {
    for (std::size_t i = 0; i < out.size(); ++i) {
        const auto of_those_taken = [&](const P& first, const P& second) {
            return max(select(t[i].range.lo < 1.0, first, P(0.0)),
                       select(t[i].range.hi > 0.0, second, P(0.0)));
        };
        const Interval<P> range = gt::mix(a[i].range, b[i].range, t[i].range);
        // Only its range is wanted, so its error needs no symbol.
        out[i] = {.range = range,
                  .centre = middle(range),
                  .loose = 0.5 * (range.hi - range.lo),
                  .blame = max(t[i].blame, of_those_taken(a[i].blame, b[i].blame)),
                  .origin = step.origin(),
                  .magnitude = of_those_taken(a[i].magnitude, b[i].magnitude)};
    }
    out.terms.size = 0;
    out.additions = 0;
    out.gapped = false;
    out.zero = false;
}

/// Each step rounds the dividend and the divisor, in any order, at no more than the size of the largest term.
template <class P>
void within_mean(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& quotient,
                 const BoundedBlock<P>& means, const BoundedBlock<P>& divisors, double steps) {
    const NumberFormat& format = *step.format;
    std::array<P, block_packs<P>> magnitudes;
    copy_where(step, out, quotient, 1, [&](std::size_t i) {
        const Bounded<P>& mean = means[i];
        const Bounded<P>& divisor = divisors[i];
        const P cancelled = divisor.magnitude / max(divisor.range.hi, P(1e-300));
        const P lost =
            format.underflow * ((steps + 1) * (1.0 + mean.magnitude) / max(divisor.range.lo, P(1e-300)) +
                                mean.magnitude * divisor.magnitude + 1.0);
        const P slack =
            (2 * steps + format.functions.divide_steps + 2) * format.step * mean.magnitude * cancelled + lost;
        const auto known = divisor.range.lo > 0.0 && !(mean.blame > 0.0);
        const Interval<P>& plain = quotient[i].range;
        const P lo = select(known, min(max(plain.lo, mean.range.lo - slack), plain.hi), plain.lo);
        out[i].blame = quotient[i].blame;
        magnitudes[i] =
            min(quotient[i].magnitude, select(known, mean.magnitude * cancelled, quotient[i].magnitude));
        return std::pair(
            Interval<P>(lo, select(known, max(min(plain.hi, mean.range.hi + slack), lo), plain.hi)),
            never<P>());
    });
    out.additions = quotient.additions;
    for (std::size_t i = 0; out.additions > 0 && i < out.size(); ++i)
        out[i].magnitude = max(out[i].magnitude, magnitudes[i]);
}

}  // namespace gt::shader
