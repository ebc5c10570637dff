#include "image/formats/exr_zip.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cassert>
#include <memory>

#include "core/error.hpp"

namespace gt {

std::vector<std::uint8_t> zip_exr_chunk(std::span<const std::uint8_t> raw) {
    assert(raw.size() % 2 == 0);
    const std::size_t half = raw.size() / 2;
    std::vector<std::uint8_t> split(raw.size());
    for (std::size_t i = 0; i < half; ++i) {
        split[i] = raw[2 * i];
        split[half + i] = raw[2 * i + 1];
    }
    std::vector<std::uint8_t> steps(raw.size());
    std::transform(split.begin() + 1, split.end(), split.begin(), steps.begin() + 1,
                   [](std::uint8_t value, std::uint8_t before) {
                       return static_cast<std::uint8_t>(value - before + 128);
                   });
    steps[0] = split[0];

    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(2), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    const std::size_t size =
        libdeflate_zlib_compress(compressor.get(), steps.data(), steps.size(), split.data(), raw.size() - 1);
    const auto kept = size > 0 ? std::span<const std::uint8_t>(split).first(size) : raw;
    return {kept.begin(), kept.end()};
}

void unzip_exr_chunk(std::span<const std::uint8_t> packed, std::span<std::uint8_t> raw) {
    if (packed.size() == raw.size()) {
        std::ranges::copy(packed, raw.begin());
        return;
    }
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    std::vector<std::uint8_t> steps(raw.size());
    if (libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), steps.data(),
                                   steps.size(), nullptr) != LIBDEFLATE_SUCCESS) {
        throw InputError("damaged EXR: a ZIP chunk does not hold the rows that it should");
    }

    // The odd bytes carry on from the last even one; knowing that first lets both halves run together.
    const std::size_t half = raw.size() / 2;
    const std::uint8_t* step = steps.data();
    std::uint8_t even = 128;
    std::uint8_t odd = 128;
    for (std::size_t i = 0; i < half; ++i) odd += step[i] ^ 128U;
    std::uint8_t* out = raw.data();
    for (std::size_t i = 0; i < half; ++i) {
        out[2 * i] = even += step[i] ^ 128U;
        out[2 * i + 1] = odd += step[half + i] ^ 128U;
    }
}

}  // namespace gt
