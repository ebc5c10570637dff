#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "core/math/pcg3d.hpp"

namespace gt::trials {

/// The same numbers on every machine. Throw once a statement, or inside braces, so that the order is fixed.
class Dice {
public:
    Dice(std::uint32_t seed, std::uint32_t stream) : seed_(seed), stream_(stream) {}

    double between(double low, double high) {
        return low + (high - low) * pcg3d({seed_, stream_, throws_++})[0] * 0x1p-32;
    }
    int below(int count) { return static_cast<int>(between(0, count)); }
    bool chance(double share) { return between(0, 1) < share; }

    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return std::data(choices)[below(static_cast<int>(choices.size()))];
    }

private:
    std::uint32_t seed_, stream_, throws_ = 0;
};

}  // namespace gt::trials
