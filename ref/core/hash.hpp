#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gt {

/// Tells accidental changes apart, and is the same on every machine. Goldens store it, so it cannot change.
class ContentHash {
public:
    /// The step is SplitMix64's (Steele, Lea and Flood 2014): a bijection, so one changed word always shows.
    void add_word(std::uint64_t word) {
        std::uint64_t z = (state_ ^ word) + 0x9E3779B97F4A7C15;
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
        state_ = z ^ (z >> 31);
    }
    void add_bytes(std::span<const std::uint8_t> bytes);
    void add_text(std::string_view text);

    std::uint64_t value() const { return state_; }

private:
    std::uint64_t state_ = 0;
};

/// Sixteen hexadecimal digits.
std::string hash_text(std::uint64_t hash);

}  // namespace gt
