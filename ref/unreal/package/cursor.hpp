#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>

namespace gt::unreal {

/// A package contradicts itself. Whoever knows the file's name turns this into an InputError.
struct Damage : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Reads little-endian fields, and throws Damage in place of reading past the end.
class Cursor {
public:
    explicit Cursor(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

    template <class T>
    T read() {
        T value;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }
    std::int32_t i32() { return read<std::int32_t>(); }

    /// A number of entries, each at least `entry_bytes` long, that must fit in what is left.
    int count(int entry_bytes);

    /// Latin-1 or UTF-16 in the file; UTF-8 here.
    std::string string();

    std::span<const std::uint8_t> take(std::int64_t size);
    void skip(std::int64_t size) { take(size); }
    std::span<const std::uint8_t> rest() const { return rest_; }

private:
    std::span<const std::uint8_t> rest_;
};

}  // namespace gt::unreal
