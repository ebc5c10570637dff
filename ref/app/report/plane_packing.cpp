#include "app/report/plane_packing.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <new>

#include "core/base64.hpp"

namespace gt {
namespace {

std::uint32_t code_of(float value, std::uint32_t codes) {
    return static_cast<std::uint32_t>(std::lround(static_cast<double>(value) * codes));
}

bool holds_only_codes(const Plane& values, std::uint32_t codes) {
    return codes != 0 && std::ranges::all_of(values, [codes](float value) {
               return !std::signbit(value) && value <= 1 &&
                      static_cast<float>(static_cast<double>(code_of(value, codes)) / codes) == value;
           });
}

Bytes byte_steps(const Plane& values, std::uint32_t codes) {
    const std::size_t count = values.size();
    Bytes steps(4 * count);
    std::uint32_t before = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto word = codes != 0 ? code_of(values[i], codes) : std::bit_cast<std::uint32_t>(values[i]);
        for (std::size_t place = 0; place < 4; ++place) {
            steps[place * count + i] = static_cast<std::uint8_t>((word >> 8 * place) - (before >> 8 * place));
        }
        before = word;
    }
    return steps;
}

Bytes zlib_stream(const Bytes& bytes) {
    constexpr int fastest = 1;
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(fastest), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    Bytes out(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()));
    out.resize(
        libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), out.data(), out.size()));
    return out;
}

}  // namespace

std::uint32_t largest_code(const Channel& channel) {
    const auto [kind, bits] = channel.precision;
    return kind == Precision::Kind::unorm && bits <= 16 ? (1U << bits) - 1 : 0;
}

PackedPlane pack_plane(const Channel& channel) {
    std::uint32_t codes = largest_code(channel);
    if (!holds_only_codes(channel.values, codes)) codes = 0;
    return {codes, to_base64(zlib_stream(byte_steps(channel.values, codes)))};
}

}  // namespace gt
