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

/// `range` is that of the exact function; a device is off by `share` of its result, and `more`.
template <class P>
void finish_function(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, const Line<P>& line,
                     const Interval<P>& range, const P& share, const P& more,
                     const ConditionOf<P>& undefined) {
    const P dropped = combine(out, line.slope, a, P(0.0), a, least_term * abs(line.slope) * a.radius);
    out.centre = line.value + line.slope * (a.centre - middle(a.range));
    step.finish(out, step.rounded(range, share, more, false),
                dropped + line.error + step.rounding(range, share, false) + more, undefined);
}

/// Lanes outside a function's domain work on 1, so that no NaN arises.
template <class P>
Interval<P> unless(const ConditionOf<P>& undefined, const Interval<P>& x) {
    return {select(undefined, P(1.0), x.lo), select(undefined, P(1.0), x.hi)};
}

template <class P>
void reciprocal(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
    const FunctionTolerances& device = step.format->functions;
    const auto undefined = abs(a.range).lo < 0x1p-126;
    const Interval<P> x = unless<P>(undefined, a.range);
    const Interval<P> range(1.0 / x.hi, 1.0 / x.lo);
    // The chord is furthest from the curve at the ends' geometric mean.
    const P gap =
        0.5 * (range.lo + range.hi) - select(x.lo < 0.0, P(-1.0), P(1.0)) * sqrt(range.lo * range.hi);
    finish_function<P>(step, out, a, {middle(range) - gap, -range.lo * range.hi, abs(gap)}, range,
                       device.divide_steps * step.format->step, 0.0, undefined);
}

/// a r, where r is the device's 1 / b. For any k that is k + (a - k b) r, give or take k times r's error.
/// With k near the quotient, what a and b share cancels before the product, as a weight does against a sum of
/// weights.
template <class P>
void divide(const Step<P>& step, Bounded<P>& out, Bounded<P>& rest, const Bounded<P>& a, const Bounded<P>& b,
            const Bounded<P>& r) {
    const FunctionTolerances& device = step.format->functions;
    const P k = middle(a.range) * 2.0 * r.range.lo * r.range.hi /
                select(abs(r.range).lo > 0.0, r.range.lo + r.range.hi, P(1.0));
    combine(rest, P(1.0), a, -k, b);
    rest.range = narrowed(a.range - b.range * Interval<P>(k), rest.centre, rest.radius + rest.loose);
    const P slip = abs(k) * (device.divide_steps * step.format->step +
                             step.format->underflow * size_of(b.range) + 0x1p-44);

    const P scale = middle(r.range);
    const P dropped = combine(out, scale, rest, P(0.0), rest, least_term * abs(scale) * rest.radius);
    out.centre = out.centre + k;
    const Interval<P> plain = a.range * r.range;
    const Interval<P> shifted = give_or_take(rest.range * r.range + Interval<P>(k), slip);
    const P lo = min(max(plain.lo, shifted.lo), plain.hi);
    finish_product(step, out, a, r, {lo, max(min(plain.hi, shifted.hi), lo)},
                   dropped + slip + size_of(rest.range) * 0.5 * (r.range.hi - r.range.lo));
    // It may stand for a sum of quotients, which a compiler may reorder with what is added next.
    out.additions = a.additions;
    if (a.additions > 0) out.magnitude = max(out.magnitude, a.magnitude * r.magnitude);
    if (a.gapped) carry_gap(step, out, a, r, a.magnitude * r.magnitude, std::multiplies{});
}

template <class P>
void root(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, bool inverse) {
    const FunctionTolerances& device = step.format->functions;
    const auto undefined = a.range.lo < (inverse ? 0x1p-126 : 0.0);
    const auto [line, range] = chord(unless<P>(undefined, a.range),
                                     [inverse](const P& x) { return inverse ? 1.0 / sqrt(x) : sqrt(x); });
    finish_function<P>(step, out, a, line, range,
                       (inverse || step.format->half ? 1 : 2) * device.divide_steps * step.format->step, 0.0,
                       undefined);
}

template <class P>
P exp2_share(const Step<P>& step, const P& argument_size) {
    return (step.format->functions.exp2_steps + 2.0 * min(argument_size, P(128.0))) * step.format->step;
}

template <class P>
void exponential(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
    const auto undefined = a.range.hi > 128.0;
    const auto [line, range] = chord(unless<P>(undefined, a.range), [](const P& x) { return exp2(x); });
    finish_function<P>(step, out, a, line, range, exp2_share(step, size_of(a.range)), 0.0, undefined);
}

template <class P>
void logarithm(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
    const FunctionTolerances& device = step.format->functions;
    const auto undefined = a.range.lo < 0x1p-126;
    const auto [line, range] = chord(unless<P>(undefined, a.range), [](const P& x) { return log2(x); });
    finish_function<P>(step, out, a, line, range, step.format->half ? step.format->step : 0,
                       device.log2_error * max(size_of(range), P(1.0)), undefined);
}

/// A device takes exp2(y log2 x), so the logarithm's error is multiplied by y.
template <class P>
void power(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, const Bounded<P>& b) {
    const FunctionTolerances& device = step.format->functions;
    auto undefined = a.range.lo < 0.0 || (a.range.lo < 0x1p-126 && !(b.range.lo > 0.0));
    // The least double stands for 0 in the logarithm, and the result's lower end is set below.
    const auto log_of = [](const P& x) { return log2(max(x, P(1e-300))); };
    const Interval<P> logs(log_of(a.range.lo), log_of(a.range.hi));
    const Interval<P> exponent = logs * b.range;
    undefined = undefined || exponent.hi > 128.0;
    const P y = select(undefined, P(1.0), middle(b.range));
    const Interval<P> x = unless<P>(undefined, a.range);
    Line<P> line =
        chord(x, [&](const P& base) { return select(base > 0.0, exp2(y * log_of(base)), P(0.0)); }).first;

    Interval<P> range = exp2(unless<P>(undefined, exponent));
    range = {select(x.lo > 0.0, range.lo, P(0.0)), select(x.hi > 0.0, range.hi, P(0.0))};
    const P log_size = min(size_of(logs), P(128.0));
    const P swing = exp2(min(size_of(logs) * 0.5 * (b.range.hi - b.range.lo), P(64.0))) - 1.0;
    line.error = line.error + min(swing * range.hi, range.hi - range.lo);
    const P drift = size_of(b.range) * (device.log2_error * max(log_size, P(1.0)) +
                                        (step.format->half ? 2 : 1) * step.format->step * log_size);
    // 2^d - 1 <= d up to d = 1, which takes an exponent in the thousands.
    const P share =
        select(drift < 1.0, drift, exp2(min(drift, P(64.0)))) + exp2_share(step, size_of(exponent));
    finish_function<P>(step, out, a, line, range, share, 0.0, undefined);
    out.range.lo = max(out.range.lo, P(0.0));
}

/// The sine, or the cosine. Neither bends by more than 1.
template <class P>
void wave(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, bool is_cosine) {
    const FunctionTolerances& device = step.format->functions;
    const P at = middle(a.range);
    const P half = 0.5 * (a.range.hi - a.range.lo);
    const P s = each_lane(at, at, [](double x, double) { return sine(x); });
    const P c = each_lane(at, at, [](double x, double) { return cosine(x); });
    const Line<P> line{is_cosine ? c : s, is_cosine ? -s : c, 0.5 * half * half};
    const P error = device.sin_cos_error * max(size_of(a.range) / (100 * std::numbers::pi), P(1.0)) +
                    step.format->angle_error * size_of(a.range);
    const Interval<P> range = give_or_take(Interval<P>(line.value), abs(line.slope) * half + line.error);
    finish_function<P>(step, out, a, line, clamp(range, -1, 1), 0.0, error, Step<P>::never());
}

/// t t (3 - 2 t) bends by at most 6, and takes four roundings, which may carry it just past 1. Its square may
/// underflow.
template <class P>
void smooth(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
    const P t = middle(a.range);
    const P half = 0.5 * (a.range.hi - a.range.lo);
    const auto exact = a.is_point() && !(t > 0.0 && t < 1.0);
    finish_function<P>(
        step, out, a, {t * t * (3.0 - 2.0 * t), 6.0 * t * (1.0 - t), 3.0 * half * half}, smoothstep(a.range),
        select(exact, P(0.0), P(4 * step.format->step)),
        select(a.range.lo < 0x1p-7, min(smoothstep(a.range.hi), P(3 * step.format->underflow)), P(0.0)),
        Step<P>::never());
    out.range.lo = max(out.range.lo, P(0.0));
}

template <class P>
void arc_sine(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
    const FunctionTolerances& device = step.format->functions;
    const auto undefined = size_of(a.range) > 1.0;
    const Interval<P> x = unless<P>(undefined, a.range);
    const auto at = [](const P& end) {
        return each_lane(end, end, [](double v, double) { return gt::arc_sine(v); });
    };
    step.set(out, give_or_take(Interval<P>(at(x.lo), at(x.hi)), device.inverse_trig_error), undefined);
}

/// A box that misses the origin and the cut along the negative x axis has its extreme angles at corners.
template <class P>
void arc_tangent(const Step<P>& step, Bounded<P>& out, const Bounded<P>& y, const Bounded<P>& x) {
    const FunctionTolerances& device = step.format->functions;
    const auto at = [](const P& v, const P& u) { return Interval<P>(each_lane(v, u, gt::arc_tangent)); };
    const Interval<P> corners = hull(hull(at(y.range.lo, x.range.lo), at(y.range.lo, x.range.hi)),
                                     hull(at(y.range.hi, x.range.lo), at(y.range.hi, x.range.hi)));
    const auto on_axis = !(abs(y.range).lo > 0.0);
    const auto cut = on_axis && x.range.lo < 0.0;
    const Interval<P> range(select(cut, P(-std::numbers::pi), corners.lo),
                            select(cut, P(std::numbers::pi), corners.hi));
    step.set(out, give_or_take(range, device.inverse_trig_error), on_axis && !(abs(x.range).lo > 0.0));
}

}  // namespace gt::shader
