#pragma once

#include <cstddef>
#include <initializer_list>

namespace gt {

/// `words` are in the order of the enum.
template <class Enum>
const char* word_for(Enum value, std::initializer_list<const char*> words) {
    return words.begin()[static_cast<std::size_t>(value)];
}

}  // namespace gt
