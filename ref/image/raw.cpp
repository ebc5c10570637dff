#include "image/raw.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "image/formats/decoders.hpp"
#include "image/formats/little_endian.hpp"
#include "image/texels/texel_layout.hpp"

namespace gt {
namespace {

template <class Sample>
Texels grey_samples(Bytes bytes, TexelFormat format, Sample one, RawLayout layout, int largest_side) {
    constexpr std::int64_t size = sizeof(Sample);
    const std::int64_t samples = std::ssize(bytes) / size;
    const int width = layout.width;
    const std::int64_t columns = width > 0 ? width : std::llround(std::sqrt(static_cast<double>(samples)));
    const std::int64_t rows = width > 0 ? samples / width : columns;
    if (samples == 0 || size * columns * rows != std::ssize(bytes)) {
        throw InputError(fmt::format("{} bytes are not {} of {}-bit samples", bytes.size(),
                                     width > 0 ? fmt::format("whole rows, {} wide,", width) : "a square",
                                     8 * size));
    }
    require_image_size(columns, rows, 4, largest_side);
    Texels texels = blank_texels(format, static_cast<int>(columns), static_cast<int>(rows));
    for (std::int64_t i = 0; i < samples; ++i) {
        std::uint8_t* sample = &bytes[size * i];
        if (layout.big_endian) std::reverse(sample, sample + size);
        const auto value = load_le<Sample>(sample);
        store_le(&texels.bytes[4 * size * i], std::array{value, value, value, one});
    }
    return texels;
}

}  // namespace

bool is_raw_file(const std::filesystem::path& path) { return has_extension(path, {".r16", ".raw", ".r32"}); }

Texels read_raw(const std::filesystem::path& path, RawLayout layout, int largest_side) {
    Bytes bytes = read_file(path);
    try {
        if (extension_of(path) == ".r32")
            return grey_samples(std::move(bytes), TexelFormat::rgba32f, 1.0F, layout, largest_side);
        return grey_samples(std::move(bytes), TexelFormat::rgba16, std::uint16_t{65535}, layout,
                            largest_side);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", to_utf8(path), error.what()));
    }
}

}  // namespace gt
