#pragma once

#include <algorithm>
#include <functional>

namespace gt {

/// As C++23's std::ranges::contains.
template <class List, class Value, class Projection = std::identity>
constexpr bool contains(const List& list, const Value& value, Projection projection = {}) {
    return std::ranges::find(list, value, projection) != std::ranges::end(list);
}

/// Appends the value unless the list has it.
template <class List, class Value>
void add_once(List& list, const Value& value) {
    if (!contains(list, value)) list.emplace_back(value);
}

}  // namespace gt
