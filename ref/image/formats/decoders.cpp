#include "image/formats/decoders.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace gt {

void describe_channels(TexelFile& file, std::string_view container, int channels, int bits) {
    constexpr std::array<std::string_view, 4> layouts{"grey", "grey and alpha", "RGB", "RGBA"};
    file.format = fmt::format("{}, {}-bit {}", container, bits, layouts.at(channels - 1));
    file.grey = channels < 3;
    file.precision.fill({Precision::Kind::unorm, bits});
    if (channels % 2 == 1) file.precision[3].bits = 0;
}

void require_image_size(std::int64_t width, std::int64_t height, std::int64_t channels, int largest_side) {
    if (width < 1 || height < 1 || width > largest_side || height > largest_side) {
        throw InputError(
            fmt::format("the image is {} x {}; each side must be 1 to {}", width, height, largest_side));
    }
    if (width * height * channels > limits::image_values) {
        throw InputError(fmt::format("the image is {} x {} with {} channels; the limit is {} values", width,
                                     height, channels, limits::image_values));
    }
}

void require_bytes(std::uint64_t size, std::uint64_t needed, std::string_view what) {
    if (size < needed) {
        throw InputError(
            fmt::format("truncated, or its header is wrong: {} needs at least {} bytes, and the file has {}",
                        what, needed, size));
    }
}

}  // namespace gt
