#pragma once

#include <algorithm>

#include "core/math/lanes.hpp"

namespace gt {

/// Two packs as one. Where each step waits for the last, the CPU works on one half during the other's wait.
template <class P>
struct Twice {
    using Half = P;

    struct Mask {
        ConditionOf<P> first, second;

        friend Mask operator&&(Mask a, Mask b) { return {a.first && b.first, a.second && b.second}; }
        friend Mask operator||(Mask a, Mask b) { return {a.first || b.first, a.second || b.second}; }
        friend Mask operator!(Mask a) { return {!a.first, !a.second}; }
        friend bool any(Mask a) { return any(a.first || a.second); }
        friend unsigned lane_bits(Mask a) {
            return lane_bits(a.first) | lane_bits(a.second) << lane_count<P>;
        }
    };

    P first, second;

    Twice() = default;
    Twice(double x) : first(x), second(x) {}
    Twice(P a, P b) : first(a), second(b) {}

    friend Twice operator+(Twice a, Twice b) { return {a.first + b.first, a.second + b.second}; }
    friend Twice operator-(Twice a, Twice b) { return {a.first - b.first, a.second - b.second}; }
    friend Twice operator*(Twice a, Twice b) { return {a.first * b.first, a.second * b.second}; }
    friend Twice operator/(Twice a, Twice b) { return {a.first / b.first, a.second / b.second}; }
    friend Twice operator-(Twice a) { return {-a.first, -a.second}; }
    friend Mask operator<(Twice a, Twice b) { return {a.first < b.first, a.second < b.second}; }
    friend Mask operator>(Twice a, Twice b) { return b < a; }

    friend Twice min(Twice a, Twice b) { return {min(a.first, b.first), min(a.second, b.second)}; }
    friend Twice max(Twice a, Twice b) { return {max(a.first, b.first), max(a.second, b.second)}; }
    friend Twice abs(Twice a) { return {abs(a.first), abs(a.second)}; }
    friend Twice sqrt(Twice a) { return {sqrt(a.first), sqrt(a.second)}; }
    friend Twice floor(Twice a) { return {floor(a.first), floor(a.second)}; }
    friend Twice log2(Twice a) { return {log2(a.first), log2(a.second)}; }
    friend Twice exp2(Twice a) { return {exp2(a.first), exp2(a.second)}; }
    friend Twice sine(Twice a) { return {sine(a.first), sine(a.second)}; }
    friend Twice cosine(Twice a) { return {cosine(a.first), cosine(a.second)}; }
    friend Twice select(Mask c, Twice a, Twice b) {
        return {select(c.first, a.first, b.first), select(c.second, a.second, b.second)};
    }
    friend double least_lane(Twice a) { return least_lane(min(a.first, a.second)); }
    template <class Number>
    friend void store(Number* to, Twice a) {
        store(to, a.first);
        store(to + lane_count<P>, a.second);
    }
};

template <class P, class Pairs>
struct TwiceTexelPairs {
    Pairs first, second;

    Twice<P> byte(int index) const { return {first.byte(index), second.byte(index)}; }
    Twice<P> look_up(int index, const double* table) const {
        return {first.look_up(index, table), second.look_up(index, table)};
    }
};

template <class P>
auto load_texel_pairs(const std::uint8_t* texels, Twice<P> row, Twice<P> left, Twice<P> right) {
    const auto first = load_texel_pairs(texels, row.first, left.first, right.first);
    return TwiceTexelPairs<P, decltype(first)>{
        first, load_texel_pairs(texels, row.second, left.second, right.second)};
}

template <class P>
struct LaneTraits<Twice<P>> {
    static constexpr std::size_t count = 2 * lane_count<P>;
    using Point = Twice<P>;
    using Single = double;
    using Floats = typename LaneTraits<P>::Floats;
    static constexpr bool is_interval = false;

    static std::array<double, count> split(const Point& x) {
        std::array<double, count> lanes;
        store(lanes.data(), x);
        return lanes;
    }
    template <class Number>
    static Point load(const Number* from) {
        return {LaneTraits<P>::load(from), LaneTraits<P>::load(from + lane_count<P>)};
    }
    static Point join(const std::array<double, count>& lanes) { return load(lanes.data()); }
};

}  // namespace gt
