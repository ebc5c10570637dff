#pragma once

#include <algorithm>
#include <iterator>

namespace gt {

/// The middle value, or the greater of the two middle ones. Reorders `values`, which must not be empty.
template <class Values>
auto upper_median(Values& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

}  // namespace gt
