#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/split_mix.hpp"

namespace gt {

/// Tells accidental changes apart, and is the same on every machine. Goldens store it, so it cannot change.
class ContentHash {
public:
    /// The step is a bijection, so one changed word always shows.
    void add_word(std::uint64_t word) { state_ = split_mix((state_ ^ word) + split_mix_step); }
    void add_bytes(std::span<const std::uint8_t> bytes);
    void add_text(std::string_view text);

    std::uint64_t value() const { return state_; }

private:
    std::uint64_t state_ = 0;
};

/// Sixteen hexadecimal digits.
std::string hash_text(std::uint64_t hash);

}  // namespace gt
