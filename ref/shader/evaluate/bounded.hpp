#pragma once

#include "core/math/affine.hpp"
#include "shader/evaluate/number_format.hpp"

namespace gt::shader {

/// Every value that a device may have in a register, for one pack of lanes. It is an affine form, whose terms
/// its block holds, and a range beside it. Each narrows the other.
template <class P>
struct Bounded {
    Interval<P> range = 0.0;
    P centre = 0.0;
    P radius = 0.0;  // The sum of the terms' sizes.
    P loose =
        0.0;  // A further error, which nothing shares. It covers the rounding of the terms in their next use.

    /// 0, or a number for what may leave the value undefined. It is then held as 0, so that no NaN gets into
    /// the arithmetic.
    P blame = 0.0;

    /// Equal in two values that are copies of one, as a maximum is of its winner.
    P origin = 0.0;

    /// A compiler may add up a sum in any order. This is the total size of what was added.
    P magnitude = 0.0;

    /// The furthest that the value can be from the centre.
    P reach() const { return max(range.hi - centre, centre - range.lo); }
    auto is_point() const { return !(range.lo < range.hi); }
};

template <class P>
inline constexpr std::size_t block_packs = block_lanes / lane_count<P>;

template <class P>
struct BoundedBlock : std::array<Bounded<P>, block_packs<P>> {
    Terms terms;
    int additions = 0;  // How many made this sum.

    // What holds in all lanes, to spare work. No lane's result depends on them.
    bool defined = true;  // No blame.
    bool zero = true;     // Defined, and exactly 0 with no magnitude.

    // If `gapped`: in each lane where its ends differ, a stretch of the range that the value cannot take. See
    // gaps.hpp.
    bool gapped = false;
    std::array<Interval<P>, block_packs<P>> gaps{};
};

template <class P>
P size_of(const Interval<P>& x) {
    return max(-x.lo, x.hi);
}

template <class P>
ConditionOf<P> never() {
    return P(1.0) < P(0.0);
}

template <class P>
P pack_of(const FloatRow& row, std::size_t pack) {
    return LaneTraits<P>::load(&row[pack * lane_count<P>]);
}

/// What an operation makes of one pack of its operands a and b.
template <class P>
struct Draft {
    Interval<P> range;
    P centre;
    P error = 0.0;             // What it adds to its operands'.
    P of_a = 0.0, of_b = 0.0;  // The factors of their terms.
    P least = 0.0;             // A term no larger is merged into the error.
    ConditionOf<P> undefined = never<P>();
    P magnitude = 0.0;  // If that is more than the range's size.
};

/// A range that is widened by a device's rounding, and the most that this moves any of its values.
template <class P>
struct Rounded {
    Interval<P> range;
    P error;
};

/// One execution of one instruction. It completes a result from its draft. The operands' blame must be in
/// `out` already.
template <class P>
struct Step {
    using Floats = typename LaneTraits<P>::Floats;
    static constexpr std::size_t width = lane_count<P>;

    Symbol symbol = 0;  // Later than any before it.
    double blame = 1;
    const NumberFormat* format = nullptr;
    bool is_passing =
        false;  // Its result would gain nothing from a symbol of its own, or from being narrowed.

    /// A symbol's low bits are the index of the instruction that made it.
    static constexpr unsigned index_bits = 20;

    /// Past this many terms the oldest are merged, or a long loop's time would grow with its square.
    static constexpr std::size_t most_terms = 192;

    /// `draft(pack)` gives each pack's. Only if it `Drops` does its `least` count.
    template <bool Drops, class Drafter>
    void make(BoundedBlock<P>& out, const BoundedBlock<P>& a, const BoundedBlock<P>& b,
              const Drafter& draft) const {
        Factors factors;
        unsigned undefined = 0;
        for (std::size_t i = 0; i < out.size(); ++i) {
            const Draft<P> d = draft(i);
            undefined |= put(out[i], d, abs(d.of_a) * a[i].loose + abs(d.of_b) * b[i].loose + d.error)
                         << i * width;
            store(&factors.a[i * width], d.of_a);
            store(&factors.b[i * width], d.of_b);
            if (Drops) store(&factors.least[i * width], d.least);
        }
        TermSums sums;
        combine<Floats, Drops>(out.terms, a.terms, b.terms, factors, sums);
        finish(out, sums, undefined);
    }

    /// For a value of which only the range is known: `draft(pack)` gives that, and where it is undefined.
    template <class Drafter>
    void set_where(BoundedBlock<P>& out, const Drafter& draft) const {
        unsigned undefined = 0;
        for (std::size_t i = 0; i < out.size(); ++i) {
            const auto [range, where] = draft(i);
            undefined |= put(out[i], {.range = range, .centre = middle(range), .undefined = where},
                             0.5 * (range.hi - range.lo))
                         << i * width;
        }
        out.terms.clear(1);
        finish(out, no_terms, undefined);
    }

    template <class Ranges>
    void set(BoundedBlock<P>& out, const Ranges& range) const {
        set_where(out, [&](std::size_t i) { return std::pair(Interval<P>(range(i)), never<P>()); });
    }

    /// For a result that has its terms, and its centre, range, least magnitude and whole other error as
    /// `loose`. Bit k of `undefined` is lane k's.
    [[gnu::noinline, gnu::flatten]] void finish(BoundedBlock<P>& out, const TermSums& sums,
                                                unsigned undefined) const {
        const P overflow = format->overflow;
        const P step = format->step;
        if (is_passing) return pass_on(out, sums, undefined);
        if (out.terms.size > most_terms) return finish(out, without_oldest(out.terms, sums), undefined);
        float* const own = out.terms.rows[out.terms.size].data();
        P named_errors = 0.0;
        P magnitudes = 0.0;
        ConditionOf<P> within = !never<P>();
        unsigned restarted = 0;
        for (std::size_t i = 0; i < out.size(); ++i) {
            Bounded<P>& x = out[i];
            const P kept = pack_of<P>(sums.kept, i) * (1 + radius_rounding);
            const P rest = x.loose + (pack_of<P>(sums.dropped, i) * (1 + radius_rounding) + terms_underflow);
            const P total = kept + rest;
            const Interval<P> range = narrowed(x.range, x.centre, total);
            const P size = size_of(range);
            const P half = 0.5 * (range.hi - range.lo);
            within = within && size + half < overflow;

            // A form that is far wider than its range says nothing, and starts afresh.
            const auto goes_on = total < min(16.0 * half, P(largest_radius));
            const P error = select(goes_on, rest, half);
            const P radius = select(goes_on, kept, P(0.0));
            restarted |= lane_bits(radius < kept) << i * width;

            // An error gets a symbol once it is large enough to be worth cancelling. A compiler may fuse a
            // value's last rounding into one of its users and not another, so that much stays loose.
            const auto named = error > 0x1p-17 * size && error < largest_radius;
            const P term = select(named, max(error - step * size, P(0.0)), P(0.0));
            store(own + i * width, term);
            named_errors = named_errors + term;
            x.range = range;
            x.centre = select(goes_on, x.centre, range.lo + half);
            x.radius = radius + term;
            x.loose = (error - term) + terms_rounding * (radius + term);
            x.magnitude = max(size, x.magnitude);
            x.origin = origin();
            magnitudes = magnitudes + x.magnitude;
        }
        out.additions = 0;
        out.gapped = false;
        out.zero = out.defined && !any(magnitudes > 0.0);
        if (restarted != 0) forget_terms(out.terms, restarted);
        if (any(named_errors > 0.0)) out.terms.symbols[out.terms.size++] = symbol;
        if (undefined != 0 || !out.defined || any(!within)) lose(out, undefined);
    }

    /// The product of a block that is `zero`.
    void set_zero(BoundedBlock<P>& out) const {
        std::fill(out.begin(), out.end(),
                  Bounded<P>{.loose = is_passing ? terms_underflow : 0, .origin = origin()});
        out.terms.size = 0;
        out.additions = 0;
        out.gapped = false;
        out.zero = !is_passing;
    }

    /// Widens a range by a share of each end and by `more`. `once` says that the share is that of one correct
    /// rounding.
    Rounded<P> rounded(const Interval<P>& x, const P& share, const P& more = 0.0, bool once = true) const {
        if (format->half) return rounded_half(x, share, more, once);
        // A device may flush a denormal to 0, or round it to less than twice its size.
        const auto error = [&](const P& end) {
            return share * abs(end) + more + min(abs(end) + more, P(0x1p-126));
        };
        const P below = error(x.lo);
        const P above = error(x.hi);
        return {{x.lo - below, x.hi + above}, max(below, above)};
    }

    double origin() const { return static_cast<double>(static_cast<std::int64_t>(symbol >> index_bits)); }

    /// One rounding's share, unless the result is `exact`.
    P share(const ConditionOf<P>& exact) const { return select(exact, P(0.0), P(format->step)); }
    ConditionOf<P> fits(const P& x) const { return fits_float(x, format->splitter); }

private:
    static constexpr TermSums no_terms{};

    static unsigned put(Bounded<P>& out, const Draft<P>& draft, const P& error) {
        out.range = draft.range;
        out.centre = draft.centre;
        out.loose = error;
        out.magnitude = draft.magnitude;
        return lane_bits(draft.undefined);
    }

    /// A half's rounding is by its binade, which is up to twice as narrow as by its size.
    [[gnu::noinline]] Rounded<P> rounded_half(Interval<P> x, P share, P more, bool once) const {
        const auto error = [&](const P& size, const P& least) {
            return share * (once ? first_place(size) : size) + more +
                   select(least < 0x1p-14, min(size, P(format->underflow)), P(0.0));
        };
        return {{x.lo - error(abs(x.lo), abs(x.lo)), x.hi + error(abs(x.hi), abs(x.hi))},
                error(size_of(x), abs(x).lo)};
    }

    void pass_on(BoundedBlock<P>& out, const TermSums& sums, unsigned undefined) const {
        ConditionOf<P> within = !never<P>();
        for (std::size_t i = 0; i < out.size(); ++i) {
            Bounded<P>& x = out[i];
            x.radius = pack_of<P>(sums.kept, i) * (1 + radius_rounding);
            x.loose = x.loose + (pack_of<P>(sums.dropped, i) * (1 + radius_rounding) +
                                 terms_rounding * x.radius + terms_underflow);
            const P size = abs(x.range.lo) + abs(x.range.hi);
            within = within && size + (x.radius + x.loose) < min(format->overflow, largest_radius);
            x.magnitude = max(size_of(x.range), x.magnitude);
            x.origin = origin();
        }
        out.additions = 0;
        out.gapped = false;
        out.zero = false;
        if (any(!within)) give_up_large_forms(out);
        if (undefined != 0 || !out.defined || any(!within)) lose(out, undefined);
    }

    [[gnu::noinline]] static void give_up_large_forms(BoundedBlock<P>& out) {
        unsigned large = 0;
        for (std::size_t i = 0; i < out.size(); ++i) {
            Bounded<P>& x = out[i];
            const auto goes_on = x.radius + x.loose < largest_radius;
            x.centre = select(goes_on, x.centre, middle(x.range));
            x.loose = select(goes_on, x.loose, 0.5 * (x.range.hi - x.range.lo));
            x.radius = select(goes_on, x.radius, P(0.0));
            large |= lane_bits(!goes_on) << i * width;
        }
        forget_terms(out.terms, large);
    }

    [[gnu::noinline]] static void forget_terms(Terms& terms, unsigned lanes) {
        FloatRow keeps;
        for (std::size_t k = 0; k < block_lanes; ++k) keeps[k] = (lanes >> k & 1U) != 0 ? 0.0F : 1.0F;
        for (std::size_t t = 0; t < terms.size; ++t) {
            for (std::size_t k = 0; k < block_lanes; ++k)
                terms.rows[t][k] = keeps[k] > 0 ? terms.rows[t][k] : 0;
        }
    }

    [[gnu::noinline]] static TermSums without_oldest(Terms& terms, const TermSums& before) {
        const std::size_t oldest = terms.size / 2;
        TermSums sums{.dropped = before.dropped};
        for (std::size_t t = 0; t < terms.size; ++t) {
            for (std::size_t k = 0; k < block_lanes; ++k)
                (t < oldest ? sums.dropped : sums.kept)[k] += std::abs(terms.rows[t][k]);
            if (t < oldest) continue;
            terms.symbols[t - oldest] = terms.symbols[t];
            terms.rows[t - oldest] = terms.rows[t];
        }
        terms.size -= oldest;
        return sums;
    }

    /// Takes the blame where there is none yet, and makes each blamed value 0.
    [[gnu::noinline]] void lose(BoundedBlock<P>& out, unsigned undefined) const {
        unsigned lost = 0;
        for (std::size_t i = 0; i < out.size(); ++i) {
            Bounded<P>& x = out[i];
            undefined |=
                lane_bits(!(abs(x.range.lo) < format->overflow && abs(x.range.hi) < format->overflow))
                << i * width;
            Lanes<P> blames = split(x.blame);
            for (std::size_t k = 0; k < width; ++k) {
                if (blames[k] == 0 && (undefined >> (i * width + k) & 1U) != 0) blames[k] = blame;
            }
            x.blame = join<P>(blames);
            for (P* part : {&x.range.lo, &x.range.hi, &x.centre, &x.radius, &x.loose, &x.magnitude})
                *part = select(x.blame > 0.0, P(0.0), *part);
            lost |= lane_bits(x.blame > 0.0) << i * width;
        }
        forget_terms(out.terms, lost);
        out.defined = lost == 0;
        out.zero = false;
    }
};

/// Rounding cannot carry a result across 0: it is not negative if `least` is not, nor positive if `most` is
/// not.
template <class P>
Interval<P> with_sign(const Interval<P>& x, const P& least, const P& most) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    return {max(select(least < 0.0, P(-infinity), P(0.0)), x.lo),
            min(select(most > 0.0, P(infinity), P(0.0)), x.hi)};
}

/// The ranges of a - b. The forms are consulted only where the two ranges leave its sign open.
template <class P>
std::array<Interval<P>, block_packs<P>> difference(const BoundedBlock<P>& a, const BoundedBlock<P>& b,
                                                   Terms& scratch) {
    std::array<Interval<P>, block_packs<P>> ranges;
    const auto is_open = [](const Interval<P>& x) { return x.lo < 0.0 && x.hi > 0.0; };
    ConditionOf<P> some = never<P>();
    for (std::size_t i = 0; i < a.size(); ++i) {
        ranges[i] = a[i].range - b[i].range;
        some = some || is_open(ranges[i]);
    }
    if (!any(some)) return ranges;

    Factors factors;
    factors.a.fill(1);
    factors.b.fill(-1);
    TermSums sums;
    combine<typename LaneTraits<P>::Floats, false>(scratch, a.terms, b.terms, factors, sums);
    for (std::size_t i = 0; i < a.size(); ++i) {
        const P radius = pack_of<P>(sums.kept, i) * (1 + radius_rounding) + terms_underflow + a[i].loose +
                         b[i].loose + 0x1p-44 * (abs(a[i].centre) + abs(b[i].centre));
        const Interval<P> tight = narrowed(ranges[i], a[i].centre - b[i].centre, radius);
        const auto open = is_open(ranges[i]);
        ranges[i] = {select(open, tight.lo, ranges[i].lo), select(open, tight.hi, ranges[i].hi)};
    }
    return ranges;
}

}  // namespace gt::shader
