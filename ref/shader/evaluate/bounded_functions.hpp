#pragma once

#include <numbers>

#include "shader/evaluate/bounded_arithmetic.hpp"

/// Library functions of bounded values, with the error that a device's versions may have.
namespace gt::shader {

/// A function over a range: value + slope * (x - the range's middle), give or take `error`.
template <class P>
struct Line {
    P value, slope, error;
};

/// For a function that bends one way. It then strays from its chord by at most twice what it does at the
/// middle.
template <class P, class Function>
std::pair<Line<P>, Interval<P>> chord(const Interval<P>& x, const Function& f) {
    const P first = f(x.lo);
    const P centre = f(middle(x));
    const P last = f(x.hi);
    const P slope = (last - first) / max(x.hi - x.lo, P(1e-300));
    return {{centre, slope, abs(centre - 0.5 * (first + last))}, {min(first, last), max(first, last)}};
}

/// What a function makes of one pack. `range` is that of the exact function; a device is off by `share` of
/// its result, and `more`.
template <class P>
struct Curve {
    Line<P> line;
    Interval<P> range;
    P share, more = 0.0;
    ConditionOf<P> undefined = never<P>();
};

/// `curve(pack)` gives each pack's.
template <class P, class Curves>
[[gnu::noinline, gnu::flatten]] void apply(const Step<P>& step, BoundedBlock<P>& out,
                                           const BoundedBlock<P>& a, const Curves& curve) {
    step.template make<true>(out, a, a, [&](std::size_t i) -> Draft<P> {
        const Curve<P> f = curve(i);
        const auto [range, error] = step.rounded(f.range, f.share, f.more, false);
        return {range,
                f.line.value + f.line.slope * (a[i].centre - middle(a[i].range)),
                f.line.error + error,
                f.line.slope,
                0.0,
                least_term * abs(f.line.slope) * a[i].radius,
                f.undefined};
    });
}

template <class P>
void keep_from_negative(BoundedBlock<P>& out) {
    for (Bounded<P>& x : out) x.range.lo = max(x.range.lo, P(0.0));
}

/// Lanes outside a function's domain work on 1, so that no NaN arises.
template <class P>
Interval<P> unless(const ConditionOf<P>& undefined, const Interval<P>& x) {
    return {select(undefined, P(1.0), x.lo), select(undefined, P(1.0), x.hi)};
}

template <class P>
void reciprocal(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
    apply(step, out, a, [&](std::size_t i) -> Curve<P> {
        const auto undefined = abs(a[i].range).lo < 0x1p-126;
        const Interval<P> x = unless<P>(undefined, a[i].range);
        const Interval<P> range(1.0 / x.hi, 1.0 / x.lo);
        // The chord is furthest from the curve at the ends' geometric mean.
        const P gap =
            0.5 * (range.lo + range.hi) - select(x.lo < 0.0, P(-1.0), P(1.0)) * sqrt(range.lo * range.hi);
        return {{middle(range) - gap, -range.lo * range.hi, abs(gap)},
                range,
                step.format->functions.divide_steps * step.format->step,
                0.0,
                undefined};
    });
}

/// a r, where r is the device's 1 / b. For any k that is k + (a - k b) r, give or take k times r's error.
/// With k near the quotient, what a and b share cancels before the product, as a weight does against a sum of
/// weights.
template <class P>
[[gnu::flatten]] void divide(const Step<P>& step, BoundedBlock<P>& out, BoundedBlock<P>& rests,
                             const BoundedBlock<P>& dividends, const BoundedBlock<P>& divisors,
                             const BoundedBlock<P>& reciprocals) {
    const NumberFormat& format = *step.format;
    std::array<P, block_packs<P>> near;
    combine_forms(rests, dividends, divisors, [&](std::size_t i) {
        const Interval<P>& r = reciprocals[i].range;
        near[i] =
            middle(dividends[i].range) * 2.0 * r.lo * r.hi / select(abs(r).lo > 0.0, r.lo + r.hi, P(1.0));
        return std::pair(P(1.0), -near[i]);
    });
    step.template make<true>(out, rests, rests, [&](std::size_t i) -> Draft<P> {
        const Bounded<P>& a = dividends[i];
        const Bounded<P>& b = divisors[i];
        const Bounded<P>& r = reciprocals[i];
        const P& k = near[i];
        const Interval<P> rest =
            narrowed(a.range - b.range * Interval<P>(k), rests[i].centre, rests[i].radius + rests[i].loose);
        const P slip = abs(k) * (format.functions.divide_steps * format.step +
                                 format.underflow * size_of(b.range) + 0x1p-44);
        const P scale = middle(r.range);
        const Interval<P> plain = a.range * r.range;
        const Interval<P> shifted = give_or_take(rest * r.range + Interval<P>(k), slip);
        const P lo = min(max(plain.lo, shifted.lo), plain.hi);
        const auto [range, error] =
            rounded_product(step, a, r, dividends.additions > 0, {lo, max(min(plain.hi, shifted.hi), lo)});
        return {.range = range,
                .centre = scale * rests[i].centre + k,
                .error = error + slip + size_of(rest) * 0.5 * (r.range.hi - r.range.lo),
                .of_a = scale,
                .least = least_term * abs(scale) * rests[i].radius,
                .magnitude = dividends.additions > 0 ? a.magnitude * r.magnitude : P(0.0)};
    });
    // It may stand for a sum of quotients, which a compiler may reorder with what is added next.
    out.additions = dividends.additions;
    if (dividends.gapped) carry_gaps(step, out, dividends, reciprocals, std::multiplies{}, std::multiplies{});
}

template <class P>
void root(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a, bool inverse) {
    const double share =
        (inverse || step.format->half ? 1 : 2) * step.format->functions.divide_steps * step.format->step;
    apply(step, out, a, [&](std::size_t i) -> Curve<P> {
        const auto undefined = a[i].range.lo < (inverse ? 0x1p-126 : 0.0);
        const auto [line, range] = chord(unless<P>(undefined, a[i].range),
                                         [inverse](const P& x) { return inverse ? 1.0 / sqrt(x) : sqrt(x); });
        return {line, range, share, 0.0, undefined};
    });
}

template <class P>
P exp2_share(const Step<P>& step, const P& argument_size) {
    return (step.format->functions.exp2_steps + 2.0 * min(argument_size, P(128.0))) * step.format->step;
}

template <class P>
void exponential(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
    apply(step, out, a, [&](std::size_t i) -> Curve<P> {
        const auto undefined = a[i].range.hi > 128.0;
        const auto [line, range] =
            chord(unless<P>(undefined, a[i].range), [](const P& x) { return exp2(x); });
        return {line, range, exp2_share(step, size_of(a[i].range)), 0.0, undefined};
    });
}

template <class P>
void logarithm(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
    apply(step, out, a, [&](std::size_t i) -> Curve<P> {
        const auto undefined = a[i].range.lo < 0x1p-126;
        const auto [line, range] =
            chord(unless<P>(undefined, a[i].range), [](const P& x) { return log2(x); });
        return {line, range, step.format->half ? step.format->step : 0,
                step.format->functions.log2_error * max(size_of(range), P(1.0)), undefined};
    });
}

/// A device takes exp2(y log2 x), so the logarithm's error is multiplied by y.
template <class P>
Curve<P> power_curve(const Step<P>& step, const Interval<P>& a, const Interval<P>& b) {
    const FunctionTolerances& device = step.format->functions;
    auto undefined = a.lo < 0.0 || (a.lo < 0x1p-126 && !(b.lo > 0.0));
    // The least double stands for 0 in the logarithm, and the result's lower end is set below.
    const auto log_of = [](const P& x) { return log2(max(x, P(1e-300))); };
    const Interval<P> logs(log_of(a.lo), log_of(a.hi));
    const Interval<P> exponent = logs * b;
    undefined = undefined || exponent.hi > 128.0;
    const P y = select(undefined, P(1.0), middle(b));
    const Interval<P> x = unless<P>(undefined, a);
    Line<P> line =
        chord(x, [&](const P& base) { return select(base > 0.0, exp2(y * log_of(base)), P(0.0)); }).first;

    Interval<P> range = exp2(unless<P>(undefined, exponent));
    range = {select(x.lo > 0.0, range.lo, P(0.0)), select(x.hi > 0.0, range.hi, P(0.0))};
    const P log_size = min(size_of(logs), P(128.0));
    const P swing = exp2(min(size_of(logs) * 0.5 * (b.hi - b.lo), P(64.0))) - 1.0;
    line.error = line.error + min(swing * range.hi, range.hi - range.lo);
    const P drift = size_of(b) * (device.log2_error * max(log_size, P(1.0)) +
                                  (step.format->half ? 2 : 1) * step.format->step * log_size);
    // 2^d - 1 <= d up to d = 1, which takes an exponent in the thousands.
    const P share =
        select(drift < 1.0, drift, exp2(min(drift, P(64.0)))) + exp2_share(step, size_of(exponent));
    return {line, range, share, 0.0, undefined};
}

template <class P>
void power(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a, const BoundedBlock<P>& b) {
    apply(step, out, a, [&](std::size_t i) { return power_curve(step, a[i].range, b[i].range); });
    keep_from_negative(out);
}

/// The sine, or the cosine. Neither bends by more than 1.
template <class P>
void wave(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a, bool is_cosine) {
    apply(step, out, a, [&](std::size_t i) -> Curve<P> {
        const Interval<P>& x = a[i].range;
        const P half = 0.5 * (x.hi - x.lo);
        const P s = sine(middle(x));
        const P c = cosine(middle(x));
        const Line<P> line{is_cosine ? c : s, is_cosine ? -s : c, 0.5 * half * half};
        const P error =
            step.format->functions.sin_cos_error * max(size_of(x) / (100 * std::numbers::pi), P(1.0)) +
            step.format->angle_error * size_of(x);
        return {line,
                clamp(give_or_take(Interval<P>(line.value), abs(line.slope) * half + line.error), -1, 1), 0.0,
                error};
    });
}

/// t t (3 - 2 t) bends by at most 6, and takes four roundings, which may carry it just past 1. Its square may
/// underflow.
template <class P>
void smooth(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
    apply(step, out, a, [&](std::size_t i) -> Curve<P> {
        const Interval<P>& x = a[i].range;
        const P t = middle(x);
        const P half = 0.5 * (x.hi - x.lo);
        const auto exact = a[i].is_point() && !(t > 0.0 && t < 1.0);
        return {{t * t * (3.0 - 2.0 * t), 6.0 * t * (1.0 - t), 3.0 * half * half},
                smoothstep(x),
                select(exact, P(0.0), P(4 * step.format->step)),
                select(x.lo < 0x1p-7, min(smoothstep(x.hi), P(3 * step.format->underflow)), P(0.0))};
    });
    keep_from_negative(out);
}

template <class P>
void arc_sine(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
    const auto at = [](const P& end) {
        return each_lane(end, end, [](double v, double) { return gt::arc_sine(v); });
    };
    step.set_where(out, [&](std::size_t i) {
        const auto undefined = size_of(a[i].range) > 1.0;
        const Interval<P> x = unless<P>(undefined, a[i].range);
        return std::pair(
            give_or_take(Interval<P>(at(x.lo), at(x.hi)), step.format->functions.inverse_trig_error),
            undefined);
    });
}

/// A box that misses the origin and the cut along the negative x axis has its extreme angles at corners.
template <class P>
void arc_tangent(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& ys,
                 const BoundedBlock<P>& xs) {
    const auto at = [](const P& v, const P& u) { return Interval<P>(each_lane(v, u, gt::arc_tangent)); };
    step.set_where(out, [&](std::size_t i) {
        const Interval<P>& y = ys[i].range;
        const Interval<P>& x = xs[i].range;
        const Interval<P> corners =
            hull(hull(at(y.lo, x.lo), at(y.lo, x.hi)), hull(at(y.hi, x.lo), at(y.hi, x.hi)));
        const auto on_axis = !(abs(y).lo > 0.0);
        const auto cut = on_axis && x.lo < 0.0;
        const Interval<P> range(select(cut, P(-std::numbers::pi), corners.lo),
                                select(cut, P(std::numbers::pi), corners.hi));
        return std::pair(give_or_take(range, step.format->functions.inverse_trig_error),
                         on_axis && !(abs(x).lo > 0.0));
    });
}

}  // namespace gt::shader
