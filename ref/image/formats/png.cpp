#include <fmt/core.h>
#include <spng.h>

#include <cmath>
#include <cstdlib>
#include <memory>

#include "core/error.hpp"
#include "image/formats/decoders.hpp"
#include "image/formats/little_endian.hpp"
#include "image/texels/texel_layout.hpp"
#include "image/write.hpp"

namespace gt {
namespace {

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

PngContext png_context(int flags) {
    PngContext context(spng_ctx_new(flags), spng_ctx_free);
    if (!context) throw std::bad_alloc();
    return context;
}

void check_png(int status) {
    if (status == SPNG_IO_EOF) throw InputError("truncated: the PNG stops before its end chunk");
    if (status != 0) throw InputError(fmt::format("invalid PNG: {}", spng_strerror(status)));
}

int png_samples(const spng_ihdr& header) {
    if (header.color_type == SPNG_COLOR_TYPE_INDEXED) return 1;
    return ((header.color_type & 2) != 0 ? 3 : 1) + ((header.color_type & 4) != 0 ? 1 : 0);
}

/// PNG 11.3.3: an sRGB chunk or an ICC profile overrides gAMA.
void read_png_transfer(spng_ctx* png, TexelFile& file) {
    std::uint8_t intent = 0;
    spng_iccp profile{};
    double gamma = 0;
    if (spng_get_srgb(png, &intent) == 0) {
        file.basis = TransferBasis::stated;
    } else if (spng_get_iccp(png, &profile) == 0) {
        file.notes.emplace_back("its ICC profile is not applied");
    } else if (spng_get_gama(png, &gamma) == 0) {
        const bool linear = std::abs(gamma - 1) < 0.01;
        if (linear) file.transfer = Transfer::linear;
        if (linear || std::abs(gamma - 1 / 2.2) < 0.01) {
            file.basis = TransferBasis::stated;
        } else {
            file.notes.push_back(fmt::format("its gamma of {:g} is not applied", gamma));
        }
    }
}

std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool is_animated_png(ByteView bytes) {
    const std::string_view before_pixels = as_text(bytes).substr(0, as_text(bytes).find("IDAT"));
    return before_pixels.find(std::string_view("\0\0\0\10acTL", 8)) != std::string_view::npos;
}

}  // namespace

TexelFile decode_png(ByteView bytes, int largest_side) {
    constexpr std::size_t metadata_bytes = std::size_t{64} << 20;
    const PngContext context = png_context(0);
    spng_ctx* png = context.get();
    check_png(spng_set_chunk_limits(png, metadata_bytes, metadata_bytes));
    check_png(spng_set_png_buffer(png, bytes.data(), bytes.size()));
    spng_ihdr header{};
    check_png(spng_get_ihdr(png, &header));
    require_image_size(header.width, header.height, 4, largest_side);
    const std::uint64_t raw_bits =
        std::uint64_t{header.width} * header.height * png_samples(header) * header.bit_depth;
    require_bytes(bytes, raw_bits / 8 / best_deflate_ratio,
                  fmt::format("a {} x {} PNG", header.width, header.height));

    TexelFile file;
    const bool wide = header.bit_depth == 16;
    file.texels = blank_texels(wide ? TexelFormat::rgba16 : TexelFormat::rgba8,
                               static_cast<int>(header.width), static_cast<int>(header.height));
    check_png(spng_decode_image(png, file.texels.bytes.data(), file.texels.bytes.size(),
                                wide ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    check_png(spng_decode_chunks(png));
    // libspng stops short of the last chunk's checksum.
    if (as_text(bytes).rfind("IEND\xAE\x42\x60\x82") == std::string_view::npos) check_png(SPNG_IO_EOF);

    spng_trns transparency{};
    const bool indexed = header.color_type == SPNG_COLOR_TYPE_INDEXED;
    const int channels =
        (indexed ? 3 : png_samples(header)) + (spng_get_trns(png, &transparency) == 0 ? 1 : 0);
    describe_channels(file, "PNG", channels, indexed ? 8 : header.bit_depth);
    read_png_transfer(png, file);
    if (is_animated_png(bytes)) file.notes.emplace_back("animation frames after the first are left out");
    return file;
}

Bytes encode_png(const Image& image, int bits) {
    constexpr std::array<std::uint8_t, 4> types{SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                                SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    const std::size_t count = image.channels.size();
    if (count < 1 || count > 4 || (bits != 8 && bits != 16)) {
        throw InputError(
            fmt::format("a PNG holds 1 to 4 channels of 8 or 16 bits, not {} of {}", count, bits));
    }
    Bytes samples(image.pixels() * count * bits / 8);
    for (std::size_t c = 0; c < count; ++c) {
        const Plane& values = image.channels[c].values;
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (bits == 8) {
                samples[i * count + c] = static_cast<std::uint8_t>(unorm_code(values[i], 255));
            } else {
                store_le(&samples[2 * (i * count + c)],
                         static_cast<std::uint16_t>(unorm_code(values[i], 65535)));
            }
        }
    }

    const PngContext context = png_context(SPNG_CTX_ENCODER);
    spng_ctx* png = context.get();
    spng_ihdr header{.width = static_cast<std::uint32_t>(image.width),
                     .height = static_cast<std::uint32_t>(image.height),
                     .bit_depth = static_cast<std::uint8_t>(bits),
                     .color_type = types[count - 1]};
    Bytes out;
    const auto append = [](spng_ctx* /*png*/, void* user, void* data, std::size_t size) {
        auto& bytes = *static_cast<Bytes*>(user);
        bytes.insert(bytes.end(), static_cast<std::uint8_t*>(data), static_cast<std::uint8_t*>(data) + size);
        return 0;
    };
    check_png(spng_set_png_stream(png, append, &out));
    check_png(spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 4));
    check_png(spng_set_ihdr(png, &header));
    check_png(spng_encode_image(png, samples.data(), samples.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
    return out;
}

void write_png(const std::filesystem::path& path, const Image& image, int bits) {
    write_file(path, encode_png(image, bits));
}

}  // namespace gt
