#include "image/texels/bptc.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

// Modes, partitions and anchors are those of the Khronos Data Format Specification's BPTC chapter.
namespace gt {
namespace {

struct Bc7Mode {
    int subsets, partition_bits, rotation_bits, selector_bits, colour_bits, alpha_bits;
    int parity_bits;  // A subset: 2 if each endpoint has its own, 1 if they share one.
    int index_bits, second_index_bits;
};

constexpr std::array<Bc7Mode, 8> bc7_modes{{{3, 4, 0, 0, 4, 0, 2, 3, 0},
                                            {2, 6, 0, 0, 6, 0, 1, 3, 0},
                                            {3, 6, 0, 0, 5, 0, 0, 2, 0},
                                            {2, 6, 0, 0, 7, 0, 2, 2, 0},
                                            {1, 0, 2, 1, 5, 6, 0, 2, 3},
                                            {1, 0, 2, 0, 7, 8, 0, 2, 2},
                                            {1, 0, 0, 0, 7, 7, 2, 4, 0},
                                            {2, 6, 0, 0, 5, 5, 2, 2, 0}}};

/// Each texel's subset, texel 0 in the lowest bits.
constexpr std::array<std::uint16_t, 64> two_subsets{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
constexpr std::array<std::uint32_t, 64> three_subsets{
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/// The texel of each later subset whose index is stored without its top bit.
constexpr std::array<std::uint8_t, 64> second_of_two{
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
    8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
    2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15};
constexpr std::array<std::uint8_t, 64> second_of_three{
    3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
    6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
    15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3};
constexpr std::array<std::uint8_t, 64> third_of_three{
    15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
    15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
    3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8};

class BlockBits {
public:
    explicit BlockBits(const std::uint8_t* block) : block_(block) {}

    int take(int count) {
        int value = 0;
        for (int i = 0; i < count; ++i, ++at_) value |= ((block_[at_ / 8] >> (at_ % 8)) & 1) << i;
        return value;
    }

private:
    const std::uint8_t* block_;
    int at_ = 0;
};

using Bc7Endpoints = std::array<std::array<int, 4>, 6>;

Bc7Endpoints read_endpoints(BlockBits& bits, const Bc7Mode& mode) {
    Bc7Endpoints ends{};
    const auto stored_bits = [&](int c) { return c < 3 ? mode.colour_bits : mode.alpha_bits; };
    for (int c = 0; c < 4; ++c) {
        for (int e = 0; e < 2 * mode.subsets; ++e) ends[e][c] = bits.take(stored_bits(c));
    }
    const int extra = mode.parity_bits > 0 ? 1 : 0;
    int parity = 0;
    for (int e = 0; e < 2 * mode.subsets; ++e) {
        if (e % 2 < mode.parity_bits) parity = bits.take(1);
        for (int c = 0; c < 4; ++c) {
            const int width = stored_bits(c) + extra;
            const int high = ((ends[e][c] << extra) | parity) << (8 - width);
            ends[e][c] = stored_bits(c) == 0 ? 255 : high | (high >> width);
        }
    }
    return ends;
}

int subset_of(int subsets, int partition, int texel) {
    if (subsets == 2) return (two_subsets[partition] >> texel) & 1;
    return subsets == 3 ? static_cast<int>((three_subsets[partition] >> (2 * texel)) & 3U) : 0;
}

/// In 64ths: the specification's tables are index / (2^bits - 1), rounded to nearest.
std::array<int, 16> read_weights(BlockBits& bits, int subsets, int partition, int index_bits) {
    std::array<int, 16> weights{};
    const int top = (1 << index_bits) - 1;
    for (int i = 0; i < 16; ++i) {
        const bool anchor =
            i == 0 || (subsets == 2 && i == second_of_two[partition]) ||
            (subsets == 3 && (i == second_of_three[partition] || i == third_of_three[partition]));
        weights[i] = (bits.take(anchor ? index_bits - 1 : index_bits) * 64 + top / 2) / top;
    }
    return weights;
}

/// Each mode's number, and the order of its endpoints' bits. "g2.4" is bit 4 of endpoint 2's green, and
/// "r0.0-9" is ten bits, in the order in which they are stored.
constexpr auto bc6h_layouts = std::to_array<std::pair<int, const char*>>({
    // clang-format off
    {0,  "g2.4 b2.4 b3.4 r0.0-9 g0.0-9 b0.0-9 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"},
    {1,  "g2.5 g3.4-5 r0.0-6 b3.0-1 b2.4 g0.0-6 b2.5 b3.2 g2.4 b0.0-6 b3.3 b3.5-4 r1.0-5 g2.0-3 g1.0-5 g3.0-3 b1.0-5 b2.0-3 r2.0-5 r3.0-5"},
    {2,  "r0.0-9 g0.0-9 b0.0-9 r1.0-4 r0.10 g2.0-3 g1.0-3 g0.10 b3.0 g3.0-3 b1.0-3 b0.10 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"},
    {6,  "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.10 g3.4 g2.0-3 g1.0-4 g0.10 g3.0-3 b1.0-3 b0.10 b3.1 b2.0-3 r2.0-3 b3.0 b3.2 r3.0-3 g2.4 b3.3"},
    {10, "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.10 b2.4 g2.0-3 g1.0-3 g0.10 b3.0 g3.0-3 b1.0-4 b0.10 b2.0-3 r2.0-3 b3.1-2 r3.0-3 b3.4-3"},
    {14, "r0.0-8 b2.4 g0.0-8 g2.4 b0.0-8 b3.4 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"},
    {18, "r0.0-7 g3.4 b2.4 g0.0-7 b3.2 g2.4 b0.0-7 b3.3-4 r1.0-5 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-5 r3.0-5"},
    {22, "r0.0-7 b3.0 b2.4 g0.0-7 g2.5-4 b0.0-7 g3.5 b3.4 r1.0-4 g3.4 g2.0-3 g1.0-5 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"},
    {26, "r0.0-7 b3.1 b2.4 g0.0-7 b2.5 g2.4 b0.0-7 b3.5-4 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-5 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"},
    {30, "r0.0-5 g3.4 b3.0-1 b2.4 g0.0-5 g2.5 b2.5 b3.2 g2.4 b0.0-5 g3.5 b3.3 b3.5-4 r1.0-5 g2.0-3 g1.0-5 g3.0-3 b1.0-5 b2.0-3 r2.0-5 r3.0-5"},
    {3,  "r0.0-9 g0.0-9 b0.0-9 r1.0-9 g1.0-9 b1.0-9"},
    {7,  "r0.0-9 g0.0-9 b0.0-9 r1.0-8 r0.10 g1.0-8 g0.10 b1.0-8 b0.10"},
    {11, "r0.0-9 g0.0-9 b0.0-9 r1.0-7 r0.11-10 g1.0-7 g0.11-10 b1.0-7 b0.11-10"},
    {15, "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.15-10 g1.0-3 g0.15-10 b1.0-3 b0.15-10"},
    // clang-format on
});

using Bc6hEndpoints = std::array<std::array<int, 3>, 4>;

struct Bc6hMode {
    struct Bit {
        int endpoint, channel, position;
    };
    std::vector<Bit> bits;  // None in a reserved mode.
    Bc6hEndpoints widths{};
};

std::array<Bc6hMode, 32> read_bc6h_layouts() {
    std::array<Bc6hMode, 32> modes;
    for (const auto& [number, layout] : bc6h_layouts) {
        std::istringstream words(layout);
        for (std::string word; words >> word;) {
            const int channel = word[0] == 'r' ? 0 : word[0] == 'g' ? 1 : 2;
            const int endpoint = word[1] - '0';
            const int first = std::stoi(word.substr(3));
            const int last = std::stoi(word.substr(word.find_last_of(".-") + 1));
            for (int i = 0; i <= std::abs(last - first); ++i) {
                modes[number].bits.push_back({endpoint, channel, first < last ? first + i : first - i});
                ++modes[number].widths[endpoint][channel];
            }
        }
    }
    return modes;
}

int sign_extended(int value, int width) { return value < 1 << (width - 1) ? value : value - (1 << width); }

/// To 16 bits, of which one may be the sign.
int unquantized(int value, int width, bool is_signed) {
    if (width >= 16 || value == 0) return value;
    const int sign_bits = is_signed ? 1 : 0;
    const int size = std::abs(value) >= (1 << (width - sign_bits)) - 1
                         ? 0xFFFF >> sign_bits
                         : ((std::abs(value) << 15) + 0x4000) >> (width - 1);
    return value < 0 ? -size : size;
}

/// An endpoint that is narrower than the first is a difference from it.
Bc6hEndpoints read_endpoints(BlockBits& bits, const Bc6hMode& mode, bool is_signed) {
    Bc6hEndpoints stored{};
    for (const auto [endpoint, channel, position] : mode.bits)
        stored[endpoint][channel] |= bits.take(1) << position;
    const int width = mode.widths[0][0];
    Bc6hEndpoints ends{};
    for (int e = 0; e < 4 && mode.widths[e][0] > 0; ++e) {
        for (int c = 0; c < 3; ++c) {
            int value = stored[e][c];
            if (mode.widths[e][c] < width)
                value = (stored[0][c] + sign_extended(value, mode.widths[e][c])) & ((1 << width) - 1);
            ends[e][c] = unquantized(is_signed ? sign_extended(value, width) : value, width, is_signed);
        }
    }
    return ends;
}

}  // namespace

std::array<std::array<std::uint16_t, 3>, 16> decode_bc6h(const std::uint8_t* block, bool is_signed) {
    static const std::array<Bc6hMode, 32> modes = read_bc6h_layouts();
    std::array<std::array<std::uint16_t, 3>, 16> texels{};
    BlockBits bits(block);
    const Bc6hMode& mode = modes[bits.take((block[0] & 2) == 0 ? 2 : 5)];
    if (mode.bits.empty()) return texels;
    const Bc6hEndpoints ends = read_endpoints(bits, mode, is_signed);
    const int subsets = mode.widths[2][0] > 0 ? 2 : 1;
    const int partition = bits.take(subsets == 2 ? 5 : 0);
    const std::array<int, 16> weights = read_weights(bits, subsets, partition, subsets == 2 ? 3 : 4);
    for (int i = 0; i < 16; ++i) {
        const int first = 2 * subset_of(subsets, partition, i);
        for (int c = 0; c < 3; ++c) {
            const int mixed =
                ((64 - weights[i]) * ends[first][c] + weights[i] * ends[first + 1][c] + 32) >> 6;
            // 31/32 of the range keeps it short of infinity.
            const int size = std::abs(mixed) * 31 >> (is_signed ? 5 : 6);
            texels[i][c] = static_cast<std::uint16_t>(mixed < 0 ? size | 0x8000 : size);
        }
    }
    return texels;
}

std::array<std::array<std::uint8_t, 4>, 16> decode_bc7(const std::uint8_t* block) {
    std::array<std::array<std::uint8_t, 4>, 16> texels{};
    if (block[0] == 0) return texels;  // The reserved mode decodes to zeros.
    const int mode_number = std::countr_zero(block[0]);
    const Bc7Mode& mode = bc7_modes[mode_number];
    BlockBits bits(block);
    bits.take(mode_number + 1);
    const int partition = bits.take(mode.partition_bits);
    const int rotation = bits.take(mode.rotation_bits);
    const bool swap_indices = bits.take(mode.selector_bits) != 0;
    const Bc7Endpoints ends = read_endpoints(bits, mode);
    auto colour = read_weights(bits, mode.subsets, partition, mode.index_bits);
    auto alpha = mode.second_index_bits > 0
                     ? read_weights(bits, mode.subsets, partition, mode.second_index_bits)
                     : colour;
    if (swap_indices) std::swap(colour, alpha);

    for (int i = 0; i < 16; ++i) {
        const int first = 2 * subset_of(mode.subsets, partition, i);
        for (int c = 0; c < 4; ++c) {
            const int weight = c < 3 ? colour[i] : alpha[i];
            texels[i][c] = static_cast<std::uint8_t>(
                ((64 - weight) * ends[first][c] + weight * ends[first + 1][c] + 32) >> 6);
        }
        if (rotation > 0) std::swap(texels[i][3], texels[i][rotation - 1]);
    }
    return texels;
}

}  // namespace gt
