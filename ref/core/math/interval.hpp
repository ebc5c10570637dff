#pragma once

#include <concepts>

#include "core/math/lanes.hpp"
#include "core/math/vec.hpp"

/// Interval arithmetic over doubles or packs. Ends are rounded to nearest, not outwards: that loses
/// about 1e-16, and bounds are then widened by float32's error, which is 1e9 times more.
namespace gt {

/// The outcome of comparing intervals: either answer, or both, may be possible.
template <class Mask>
struct Maybe {
    Mask yes;
    Mask no;

    friend Maybe operator&&(const Maybe& a, const Maybe& b) { return {a.yes && b.yes, a.no || b.no}; }
    friend Maybe operator||(const Maybe& a, const Maybe& b) { return {a.yes || b.yes, a.no && b.no}; }
    friend Maybe operator!(const Maybe& a) { return {a.no, a.yes}; }
    friend bool any(const Maybe& a) { return any(a.yes); }
    friend unsigned lane_bits(const Maybe& a) { return lane_bits(a.yes); }
};

template <class P>
struct Interval {
    using Condition = Maybe<decltype(std::declval<P>() < std::declval<P>())>;

    P lo;
    P hi;

    Interval() = default;
    Interval(const P& low, const P& high) : lo(low), hi(high) {}
    Interval(const P& x) : lo(x), hi(x) {}
    Interval(double x)
        requires(!std::same_as<P, double>)
        : lo(x), hi(x) {}

    friend Interval operator+(const Interval& a, const Interval& b) { return {a.lo + b.lo, a.hi + b.hi}; }
    friend Interval operator-(const Interval& a, const Interval& b) { return {a.lo - b.hi, a.hi - b.lo}; }
    friend Interval operator-(const Interval& a) { return {-a.hi, -a.lo}; }

    friend Interval operator*(const Interval& a, const Interval& b) {
        const P p = a.lo * b.lo;
        const P q = a.lo * b.hi;
        const P r = a.hi * b.lo;
        const P s = a.hi * b.hi;
        return {min(min(p, q), min(r, s)), max(max(p, q), max(r, s))};
    }
    friend Interval operator*(const Interval& a, double k) {
        return k < 0 ? Interval(a.hi * k, a.lo * k) : Interval(a.lo * k, a.hi * k);
    }
    friend Interval operator*(double k, const Interval& a) { return a * k; }
    friend Interval operator/(const Interval& a, double k) { return a * (1 / k); }

    friend Interval operator/(const Interval& a, const Interval& b) {
        constexpr double huge = 1e150;  // Finite, so that 0 * huge is 0.
        const auto one_sign = b.lo > 0.0 || b.hi < 0.0;
        return a * Interval(select(one_sign, 1.0 / b.hi, P(-huge)), select(one_sign, 1.0 / b.lo, P(huge)));
    }

    friend Condition operator<(const Interval& a, const Interval& b) { return {a.lo < b.hi, !(a.hi < b.lo)}; }
    friend Condition operator>(const Interval& a, const Interval& b) { return b < a; }

    friend Interval min(const Interval& a, const Interval& b) { return {min(a.lo, b.lo), min(a.hi, b.hi)}; }
    friend Interval max(const Interval& a, const Interval& b) { return {max(a.lo, b.lo), max(a.hi, b.hi)}; }
    friend Interval abs(const Interval& a) { return {max(max(a.lo, -a.hi), P(0.0)), max(-a.lo, a.hi)}; }
    friend Interval sqrt(const Interval& a) { return {sqrt(max(a.lo, P(0.0))), sqrt(max(a.hi, P(0.0)))}; }
    friend Interval floor(const Interval& a) { return {floor(a.lo), floor(a.hi)}; }
    friend Interval log2(const Interval& a) { return {log2(a.lo), log2(a.hi)}; }
    friend Interval exp2(const Interval& a) { return {exp2(a.lo), exp2(a.hi)}; }

    friend Interval hull(const Interval& a, const Interval& b) { return {min(a.lo, b.lo), max(a.hi, b.hi)}; }

    friend Interval select(const Condition& c, const Interval& a, const Interval& b) {
        const Interval first(select(c.yes, a.lo, b.lo), select(c.yes, a.hi, b.hi));
        return hull(first, Interval(select(c.no, b.lo, a.lo), select(c.no, b.hi, a.hi)));
    }
};

template <class P>
struct LaneTraits<Interval<P>> {
    static constexpr std::size_t count = lane_count<P>;
    using Point = P;
    using Single = Interval<double>;
    static constexpr bool is_interval = true;

    static std::array<Single, count> split(const Interval<P>& x) {
        const auto lo = gt::split(x.lo);
        const auto hi = gt::split(x.hi);
        std::array<Single, count> lanes;
        for (std::size_t i = 0; i < count; ++i) lanes[i] = {lo[i], hi[i]};
        return lanes;
    }
    static Interval<P> join(const std::array<Single, count>& lanes) {
        Lanes<P> lo;
        Lanes<P> hi;
        for (std::size_t i = 0; i < count; ++i) {
            lo[i] = lanes[i].lo;
            hi[i] = lanes[i].hi;
        }
        return {gt::join<P>(lo), gt::join<P>(hi)};
    }
};

/// Marks a place where a device may be off by `error`. An exact number is left as it is.
template <class Real, class Error>
Real give_or_take(const Real& x, const Error& error) {
    if constexpr (is_interval<Real>) {
        return {x.lo - error, x.hi + error};
    } else {
        return x;
    }
}

/// Half of float32's step at 1: the most that one rounding changes a value of that size.
inline constexpr double float_unit = 0x1p-24;

template <class Real>
PointOf<Real> middle(const Real& x) {
    if constexpr (is_interval<Real>) {
        return 0.5 * (x.lo + x.hi);
    } else {
        return x;
    }
}

template <class Real>
Interval<PointOf<Real>> as_interval(const Real& x) {
    return x;
}

// The functions below name a value more than once. Each gives the exact range, which plain interval
// arithmetic on its formula would not.

template <class P>
Interval<P> square(const Interval<P>& x) {
    const Interval<P> size = abs(x);
    return {size.lo * size.lo, size.hi * size.hi};
}

template <class P>
Interval<P> hump(const Interval<P>& x) {
    return 0.25 - square(x - 0.5);
}

template <class P>
Interval<P> smoothstep(const Interval<P>& x) {
    return {smoothstep(x.lo), smoothstep(x.hi)};
}

template <class P>
Interval<P> power(const Interval<P>& base, double exponent) {
    return {power(base.lo, exponent), power(base.hi, exponent)};
}

template <class P>
Interval<P> srgb_to_linear(const Interval<P>& c) {
    return {srgb_to_linear(c.lo), srgb_to_linear(c.hi)};
}

template <class P>
Interval<P> linear_to_srgb(const Interval<P>& c) {
    return {linear_to_srgb(c.lo), linear_to_srgb(c.hi)};
}

/// Linear in t, so the extremes lie at t's two ends.
template <class P>
Interval<P> mix(const Interval<P>& a, const Interval<P>& b, const Interval<P>& t) {
    const auto scaled = [](const Interval<P>& x, const P& k) {
        return Interval<P>(min(x.lo * k, x.hi * k), max(x.lo * k, x.hi * k));
    };
    return hull(scaled(a, 1.0 - t.lo) + scaled(b, t.lo), scaled(a, 1.0 - t.hi) + scaled(b, t.hi));
}

/// x / sqrt(x^2 + rest) rises with x, and shrinks towards 0 as the rest grows.
template <class P, class Space>
Vec3<Interval<P>, Space> normalize(const Vec3<Interval<P>, Space>& v) {
    const auto component = [](const Interval<P>& x, const Interval<P>& rest) {
        const auto at = [](const P& end, const P& others) {
            return end / sqrt(max(end * end + others, P(1e-300)));
        };
        return Interval<P>(at(x.lo, select(x.lo < 0.0, rest.lo, rest.hi)),
                           at(x.hi, select(x.hi > 0.0, rest.lo, rest.hi)));
    };
    const Interval<P> xx = square(v.x);
    const Interval<P> yy = square(v.y);
    const Interval<P> zz = square(v.z);
    return {component(v.x, yy + zz), component(v.y, xx + zz), component(v.z, xx + yy)};
}

/// A vector known to have length 1, for dot products.
template <class Real, class Space>
class Direction {
public:
    explicit Direction(const Vec3<Real, Space>& unit) : unit_(unit) {}
    Real dot(const Vec3<Real, Space>& v) const { return gt::dot(unit_, v); }

private:
    Vec3<Real, Space> unit_;
};

/// Most of a box is not of unit length. With c a unit vector at its middle and d = n - c, |n| = 1 means
/// d.c = -|d|^2 / 2. So n.v = c.v + d.(v - k c) - k |d|^2 / 2 for any k, and k = c.v leaves d only v's part
/// across c.
template <class P, class Space>
class Direction<Interval<P>, Space> {
public:
    using Box = Vec3<Interval<P>, Space>;

    explicit Direction(const Box& unit)
        : unit_(unit),
          centre_(normalize(each(unit, middle<Interval<P>>))),
          offset_(unit - each(centre_, as_interval<P>)),
          sag_(0.5 * (square(offset_.x) + square(offset_.y) + square(offset_.z))) {}

    Interval<P> dot(const Box& v) const {
        const Interval<P> along = gt::dot(v, centre_);
        const P k = middle(along);
        const Interval<P> tight = along + gt::dot(offset_, v - each(centre_ * k, as_interval<P>)) - sag_ * k;
        const Interval<P> plain = gt::dot(unit_, v);
        return {max(plain.lo, tight.lo), min(plain.hi, tight.hi)};
    }

private:
    Box unit_;
    Vec3<P, Space> centre_;
    Box offset_;
    Interval<P> sag_;
};

/// x - floor(x). An interval across a whole number takes every value.
template <class Real>
Real fraction(const Real& x) {
    if constexpr (is_interval<Real>) {
        const auto whole = floor(x.lo);
        const auto wraps = floor(x.hi) > whole;
        return {select(wraps, PointOf<Real>(0.0), x.lo - whole), min(x.hi - whole, PointOf<Real>(1.0))};
    } else {
        return x - floor(x);
    }
}

/// What a UNORM target with codes 0 to `top` holds after x is written (D3D11.3 3.2.3.6).
/// A device may write any code within `codes` of the scaled value.
template <class Real>
Real quantize(const Real& x, double top, double codes) {
    const Real scaled = saturate(x) * top;
    if constexpr (is_interval<Real>) {
        return saturate(Real(-floor(codes - scaled.lo), floor(scaled.hi + codes)) / top);
    } else {
        return floor(scaled + 0.5) / top;
    }
}

}  // namespace gt
