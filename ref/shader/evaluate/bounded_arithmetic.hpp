#pragma once

#include <functional>

#include "shader/evaluate/gaps.hpp"

/// Sums, products and choices of bounded values. Each takes `out` with its operands' blame in it.
namespace gt::shader {

/// A product or function merges the terms under this share of its whole error into its own symbol.
/// A sum never does, since what cancels there may leave only the small ones.
inline constexpr double least_term = 0x1p-8;

/// Where both are single numbers and `fits()` holds. Few are, so that is seldom asked.
template <class P, class Fits>
ConditionOf<P> is_exact(const Bounded<P>& a, const Bounded<P>& b, const Fits& fits) {
    const auto points = a.is_point() && b.is_point();
    return any(points) ? points && fits() : points;
}

template <class P>
[[gnu::flatten]] void add(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a, double sign,
                          const BoundedBlock<P>& b) {
    // In any order, n additions err by at most n steps of the total size (Higham 2002, 4.2). The operands
    // carry their own part of that already.
    const bool chain = a.additions + b.additions > 0;
    const double steps_of_a = chain ? b.additions + 1.0 : 0;
    const double steps_of_b = chain ? a.additions + 1.0 : 0;
    step.template make<false>(out, a, b, [&](std::size_t i) -> Draft<P> {
        const Bounded<P>& x = a[i];
        const Bounded<P>& y = b[i];
        const Interval<P> second = sign > 0 ? y.range : -y.range;
        const Interval<P> sum = x.range + second;
        const P magnitude = x.magnitude + y.magnitude;
        const P share = step.share(
            is_exact(x, y, [&] { return step.fits(sum.lo) && step.fits(chain ? magnitude : sum.lo); }));
        const auto [range, error] =
            step.rounded(sum, share, share * (steps_of_a * x.magnitude + steps_of_b * y.magnitude));
        return {.range = with_sign(range, min(x.range.lo, second.lo), max(x.range.hi, second.hi)),
                .centre = x.centre + sign * y.centre,
                .error = error,
                .of_a = 1.0,
                .of_b = sign,
                .magnitude = magnitude};
    });
    out.additions = a.additions + b.additions + 1;
    if (a.gapped || b.gapped)
        carry_gaps(
            step, out, a, b, [sign](const auto& x, const auto& y) { return x + y * sign; }, std::plus{});
}

/// `product` is the range of the exact product. A compiler may multiply out a sum, and so round at the size
/// of its parts.
template <class P>
Rounded<P> rounded_product(const Step<P>& step, const Bounded<P>& a, const Bounded<P>& b, bool of_a_sum,
                           const Interval<P>& product) {
    const P share = step.share(is_exact(a, b, [&] { return step.fits(product.lo); }));
    const auto [range, error] =
        step.rounded(product, share, of_a_sum ? share * a.magnitude * b.magnitude : P(0.0));
    return {with_sign(range, product.lo, product.hi), error};
}

template <class P>
[[gnu::flatten]] void multiply(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a,
                               const BoundedBlock<P>& b) {
    if ((a.zero || b.zero) && out.defined) return step.set_zero(out);
    const bool of_a_sum = a.additions + b.additions > 0;
    const auto draft = [&](std::size_t i) -> Draft<P> {
        const Bounded<P>& x = a[i];
        const Bounded<P>& y = b[i];
        const auto [range, error] = rounded_product(step, x, y, of_a_sum, x.range * y.range);
        const P whole = abs(y.centre) * x.radius + abs(x.centre) * y.radius;
        return {range,
                x.centre * y.centre,
                error + x.reach() * y.reach(),
                y.centre,
                x.centre,
                select(x.radius * y.radius > 0.0, least_term * whole, P(0.0))};
    };
    a.terms.size > 0 && b.terms.size > 0 ? step.template make<true>(out, a, b, draft)
                                         : step.template make<false>(out, a, b, draft);
    if (a.gapped || b.gapped) carry_gaps(step, out, a, b, std::multiplies{}, std::multiplies{});
}

template <class P>
[[gnu::flatten]] void square(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
    step.template make<true>(out, a, a, [&](std::size_t i) -> Draft<P> {
        const Bounded<P>& x = a[i];
        const auto [range, error] = rounded_product(step, x, x, a.additions > 0, gt::square(x.range));
        const P bend = 0.5 * x.reach() * x.reach();
        return {range,        x.centre * x.centre + bend,
                error + bend, 2.0 * x.centre,
                0.0,          least_term * 2.0 * abs(x.centre) * x.radius};
    });
}

/// Gives `out` the form of ka a + kb b, with no rounding and no range. `factors(pack)` gives ka and kb.
template <class P, class Pair>
void combine_forms(BoundedBlock<P>& out, const BoundedBlock<P>& a, const BoundedBlock<P>& b,
                   const Pair& factors) {
    Factors rows;
    for (std::size_t i = 0; i < out.size(); ++i) {
        const auto [ka, kb] = factors(i);
        store(&rows.a[i * lane_count<P>], ka);
        store(&rows.b[i * lane_count<P>], kb);
        out[i].centre = ka * a[i].centre + kb * b[i].centre;
        out[i].loose = abs(ka) * a[i].loose + abs(kb) * b[i].loose;
    }
    TermSums sums;
    combine<typename Step<P>::Floats, false>(out.terms, a.terms, b.terms, rows, sums);
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i].radius = pack_of<P>(sums.kept, i) * (1 + radius_rounding);
        // It is held finite, since it may be multiplied by 0. Past largest_radius all is alike.
        const P dropped =
            select(out[i].radius < largest_radius, min(pack_of<P>(sums.dropped, i), P(1e100)), P(1e100));
        out[i].loose = out[i].loose + dropped + terms_underflow;
    }
}

/// Devices compute a + (b - a) t or a (1 - t) + b t, in three or four roundings.
template <class P>
[[gnu::flatten]] void mix(const Step<P>& step, BoundedBlock<P>& out, BoundedBlock<P>& between,
                          const BoundedBlock<P>& first, const BoundedBlock<P>& second,
                          const BoundedBlock<P>& shares) {
    combine_forms(between, first, second,
                  [&](std::size_t i) { return std::pair(1.0 - shares[i].centre, shares[i].centre); });
    step.template make<true>(out, between, shares, [&](std::size_t i) -> Draft<P> {
        const Bounded<P>& a = first[i];
        const Bounded<P>& b = second[i];
        const Bounded<P>& t = shares[i];
        const P slope = b.centre - a.centre;
        const Interval<P> mixed = gt::mix(a.range, b.range, t.range);
        const P at_most = size_of(t.range);
        const auto exact = !(at_most > 0.0) || is_exact(a, b, [&] {
            return t.is_point() && step.fits(mixed.lo) && step.fits(slope) &&
                   !(abs(a.centre + slope - b.centre) > 0.0) && !(abs(b.centre - slope - a.centre) > 0.0) &&
                   step.fits(slope * t.centre) && step.fits(1.0 - t.centre) &&
                   step.fits(b.centre * t.centre) && step.fits(a.centre * t.centre) &&
                   step.fits(a.centre * (1.0 - t.centre));
        });
        const P parts = a.magnitude * (1.0 + at_most) + b.magnitude * at_most;
        // Each of its products may underflow.
        const P lost = step.format->half ? step.format->underflow * (2.0 + at_most) : P(0.0);
        const auto [range, error] =
            step.rounded(mixed, P(0.0), select(exact, P(0.0), 3 * step.format->step * parts + lost));
        const auto beyond = t.range.lo < 0.0 || t.range.hi > 1.0;
        return {with_sign(range, select(beyond, P(-1.0), min(a.range.lo, b.range.lo)),
                          select(beyond, P(1.0), max(a.range.hi, b.range.hi))),
                between[i].centre,
                error + t.reach() * (a.reach() + b.reach()),
                1.0,
                slope,
                select(t.radius > 0.0, least_term * (between[i].radius + abs(slope) * t.radius), P(0.0)),
                !(parts < step.format->overflow) && at_most > 0.0};
    });
}

/// max(d, 0) is slope * d + lift, give or take lift: the chord of its range, with the error centred.
template <class P>
struct Ramp {
    P slope, lift = 0.0;

    explicit Ramp(const Interval<P>& d) : slope(flag<P>(!(d.lo < 0.0))) {
        const auto open = d.lo < 0.0 && d.hi > 0.0;
        if (!any(open)) return;
        slope = select(open, d.hi / select(open, d.hi - d.lo, P(1.0)), slope);
        lift = select(open, -0.5 * slope * d.lo, P(0.0));
    }
};

template <class P>
void keep_origin(Bounded<P>& out, const P& share_of_a, const Bounded<P>& a, const Bounded<P>& b) {
    out.origin = select(share_of_a < 1.0, select(share_of_a > 0.0, out.origin, b.origin), a.origin);
}

/// The maximum if `sign` is 1, and the minimum if it is -1.
template <class P>
[[gnu::flatten]] void extreme(const Step<P>& step, BoundedBlock<P>& out, Terms& scratch,
                              const BoundedBlock<P>& a, const BoundedBlock<P>& b, double sign) {
    const auto apart = difference(a, b, scratch);
    std::array<P, block_packs<P>> shares;
    step.template make<false>(out, a, b, [&](std::size_t i) -> Draft<P> {
        const Ramp<P> ramp(sign > 0 ? apart[i] : -apart[i]);
        shares[i] = ramp.slope;
        return {sign > 0 ? max(a[i].range, b[i].range) : min(a[i].range, b[i].range),
                gt::mix(b[i].centre, a[i].centre, ramp.slope) + sign * ramp.lift, ramp.lift, ramp.slope,
                1.0 - ramp.slope};
    });
    for (std::size_t i = 0; i < out.size(); ++i) keep_origin(out[i], shares[i], a[i], b[i]);
}

template <class P>
[[gnu::flatten]] void absolute(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
    step.template make<false>(out, a, a, [&](std::size_t i) -> Draft<P> {
        const Ramp<P> ramp(a[i].range);
        const P slope = 2.0 * ramp.slope - 1.0;
        return {abs(a[i].range), slope * a[i].centre + 2.0 * ramp.lift, 2.0 * ramp.lift, slope};
    });
}

/// `a` times 1 or -1. `known(pack)` gives the range that it lies in, and where it is undefined.
template <class P, class Known>
[[gnu::flatten]] void copy_where(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a,
                                 double sign, const Known& known) {
    step.template make<false>(out, a, a, [&](std::size_t i) -> Draft<P> {
        const auto [range, undefined] = known(i);
        return {.range = range, .centre = sign * a[i].centre, .of_a = sign, .undefined = undefined};
    });
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i].origin = sign * a[i].origin;
        if (a.gapped) set_gap(out, i, a.gaps[i] * sign, P(0.0));
    }
}

template <class P>
void copy(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a, double sign = 1) {
    copy_where(step, out, a, sign, [&](std::size_t i) { return std::pair(a[i].range * sign, never<P>()); });
}

/// Where the condition may go either way, the result is the mean of the two, give or take half their
/// difference.
template <class P>
[[gnu::flatten]] void choose(const Step<P>& step, BoundedBlock<P>& out, Terms& scratch,
                             const BoundedBlock<P>& condition, const BoundedBlock<P>& a,
                             const BoundedBlock<P>& b) {
    const auto holds_at = [&](std::size_t i) {
        return Maybe<ConditionOf<P>>{!(condition[i].range.hi < 1.0), !(condition[i].range.lo > 0.0)};
    };
    bool some_open = false;
    for (std::size_t i = 0; i < out.size(); ++i)
        some_open = some_open || any(holds_at(i).yes && holds_at(i).no);
    std::array<Interval<P>, block_packs<P>> apart;
    if (some_open) apart = difference(a, b, scratch);
    std::array<P, block_packs<P>> shares;
    step.template make<false>(out, a, b, [&](std::size_t i) -> Draft<P> {
        const auto holds = holds_at(i);
        const auto open = holds.yes && holds.no;
        const P share = shares[i] = select(open, P(0.5), flag<P>(holds.yes));
        out[i].blame = max(condition[i].blame,
                           max(select(holds.yes, a[i].blame, P(0.0)), select(holds.no, b[i].blame, P(0.0))));
        return {select(holds, a[i].range, b[i].range), gt::mix(b[i].centre, a[i].centre, share),
                some_open ? select(open, 0.5 * size_of(apart[i]), P(0.0)) : P(0.0), share, 1.0 - share};
    });
    for (std::size_t i = 0; i < out.size(); ++i) {
        keep_origin(out[i], shares[i], a[i], b[i]);
        if (!some_open && !a.gapped && !b.gapped) continue;
        const auto [yes, no] = holds_at(i);
        if (any((yes && no) || has_gap(a, i) || has_gap(b, i)))
            gap_between(out, i, lane_bits(yes), a, lane_bits(no), b);
    }
}

template <class P>
[[gnu::flatten]] void compare(const Step<P>& step, BoundedBlock<P>& out, Terms& scratch, Op op,
                              const BoundedBlock<P>& a, const BoundedBlock<P>& b) {
    const auto apart = difference(a, b, scratch);
    step.set(out, [&](std::size_t i) -> Interval<P> {
        const auto differs = abs(a[i].origin - b[i].origin) > 0.0;
        const P lo = select(differs, apart[i].lo, P(0.0));
        const P hi = select(differs, apart[i].hi, P(0.0));
        if (op == Op::less) return {flag<P>(hi < 0.0), flag<P>(lo < 0.0)};
        if (op == Op::less_equal) return {flag<P>(!(hi > 0.0)), flag<P>(!(lo > 0.0))};
        return {flag<P>(!(lo < 0.0 || hi > 0.0)),
                flag<P>(!(lo > 0.0 || hi < 0.0 || lies_in_gap(a[i].range, b, i) ||
                          lies_in_gap(b[i].range, a, i)))};
    });
}

/// Across a whole number it takes every value. Just under one, x - floor(x) can round up to 1.
template <class P>
[[gnu::flatten]] void fract(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
    std::array<P, block_packs<P>> errors;
    step.template make<false>(out, a, a, [&](std::size_t i) -> Draft<P> {
        const Bounded<P>& x = a[i];
        const P whole = floor(x.range.lo);
        const auto wraps = floor(x.range.hi) > whole;
        errors[i] = step.share(!(whole < 0.0) || (x.is_point() && step.fits(x.range.lo - whole)));
        return {saturate(give_or_take(fraction(x.range), errors[i])), select(wraps, P(0.5), x.centre - whole),
                errors[i] + select(wraps, P(0.5), P(0.0)), flag<P>(!wraps)};
    });
    for (std::size_t i = 0; i < out.size(); ++i) {
        const Interval<P> past = a[i].range - floor(a[i].range.lo);
        if (any(!(past.hi < 1.0)))
            set_gap(out, i, {select(past.hi < 1.0, P(1.0), past.hi - 1.0), past.lo}, errors[i]);
    }
}

/// The value as the step's format holds it, or as it was.
template <class P>
[[gnu::flatten]] void round_to(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
    std::array<P, block_packs<P>> errors;
    step.template make<false>(out, a, a, [&](std::size_t i) -> Draft<P> {
        const Interval<P>& x = a[i].range;
        const auto [range, error] = step.rounded(x, step.share(a[i].is_point() && step.fits(x.lo)));
        // Rounding passes no number that the format holds, so what was clamped to 1 stays so.
        const auto is_held = [&](const P& end) { return step.fits(end) && !(abs(end) < 0x1p-14); };
        const Interval<P> held(select(is_held(x.lo), x.lo, range.lo), select(is_held(x.hi), x.hi, range.hi));
        return {with_sign(held, x.lo, x.hi), a[i].centre, errors[i] = error, 1.0};
    });
    for (std::size_t i = 0; a.gapped && i < out.size(); ++i) set_gap(out, i, a.gaps[i], errors[i]);
}

}  // namespace gt::shader
