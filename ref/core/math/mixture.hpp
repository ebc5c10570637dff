#pragma once

#include "core/math/few.hpp"
#include "core/math/interval.hpp"

namespace gt {

/// Weights of 0 or more, scaled to sum to 1.
template <class Real>
class Mixture {
public:
    explicit Mixture(const PerLayer<Real>& weights) {
        Real total = 0.0;
        for (const Real& weight : weights) total = total + weight;
        for (const Real& weight : weights) shares_.push_back(weight / total);
    }

    const PerLayer<Real>& shares() const { return shares_; }

    /// The weighted mean of value(0), value(1), ...
    template <class Values>
    Real mean(const Values& value) const {
        Real sum = 0.0;
        for (std::size_t i = 0; i < shares_.size(); ++i) sum = sum + shares_[i] * value(i);
        return sum;
    }

private:
    PerLayer<Real> shares_;
};

/// Dividing interval weights by their sum would forget that the shares sum to 1. This keeps the box
/// of weights, and finds the exact extremes of each result over it.
template <class P>
class Mixture<Interval<P>> {
public:
    explicit Mixture(const PerLayer<Interval<P>>& weights) {
        for (const Interval<P>& weight : weights) {
            least_.push_back(weight.lo);
            spare_.push_back(weight.hi - weight.lo);
            total_ = total_ + weight;
        }
    }

    PerLayer<Interval<P>> shares() const {
        PerLayer<Interval<P>> result;
        for (std::size_t j = 0; j < least_.size(); ++j) {
            result.push_back(mean([j](std::size_t i) { return Interval<P>(i == j ? 1.0 : 0.0); }));
        }
        return result;
    }

    template <class Values>
    Interval<P> mean(const Values& value) const {
        if (least_.size() == 1) return value(0);
        PerLayer<P> high;
        PerLayer<P> negated_low;
        for (std::size_t i = 0; i < least_.size(); ++i) {
            const Interval<P> v = value(i);
            high.push_back(v.hi);
            negated_low.push_back(-v.lo);
        }
        return {-greatest_mean(negated_low), greatest_mean(high)};
    }

private:
    /// Dinkelbach's method: give the most weight to the values above the best mean so far and the least
    /// to the rest, until that gains nothing. Each round drops a value, so it ends.
    P greatest_mean(const PerLayer<P>& values) const {
        P base = 0.0;
        P extra = 0.0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            base = base + least_[i] * values[i];
            extra = extra + spare_[i] * values[i];
        }
        P best = (base + extra) / max(total_.hi, P(1e-300));
        for (;;) {
            P sum = base;
            P weight = total_.lo;
            for (std::size_t i = 0; i < values.size(); ++i) {
                const P more = select(values[i] > best, spare_[i], P(0.0));
                sum = sum + more * values[i];
                weight = weight + more;
            }
            const P next = sum / weight;  // 0 / 0 if no value is above; NaN then loses both comparisons.
            if (!any(next > best)) return best;
            best = max(next, best);
        }
    }

    PerLayer<P> least_;
    PerLayer<P> spare_;
    Interval<P> total_ = 0.0;
};

/// The weighted mean of vectors.
template <class Real, class Values>
auto mean_vector(const Mixture<Real>& mixture, const Values& value) {
    std::remove_cvref_t<decltype(value(0))> result;
    result.x = mixture.mean([&](std::size_t i) { return value(i).x; });
    result.y = mixture.mean([&](std::size_t i) { return value(i).y; });
    result.z = mixture.mean([&](std::size_t i) { return value(i).z; });
    return result;
}

}  // namespace gt
