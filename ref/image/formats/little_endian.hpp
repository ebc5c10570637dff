#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace gt {

static_assert(std::endian::native == std::endian::little, "Texels and file headers are copied as they lie.");

template <class T>
T load_le(const std::uint8_t* from) {
    T value;
    std::memcpy(static_cast<void*>(&value), from, sizeof value);
    return value;
}

template <class T>
void store_le(std::uint8_t* to, T value) {
    std::memcpy(to, &value, sizeof value);
}

}  // namespace gt
