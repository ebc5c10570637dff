#pragma once

#include <filesystem>

#include "core/files.hpp"
#include "image/image.hpp"
#include "image/texels/texels.hpp"

/// The same image always gives the same bytes. Files appear whole or not at all.
namespace gt {

enum class ExrCompression { none, zip, piz };

struct ExrOptions {
    bool half = false;
    ExrCompression compression = ExrCompression::zip;
};

/// Every channel under its own name, and the image's attributes as strings.
Bytes encode_exr(const Image& image, const ExrOptions& options = {});
void write_exr(const std::filesystem::path& path, const Image& image, const ExrOptions& options = {});

/// One to four channels, in their order: grey, grey and alpha, RGB or RGBA. `bits` is 8 or 16.
/// Values are clamped to [0, 1] and rounded to nearest, NaN to 0; no curve is applied.
Bytes encode_png(const Image& image, int bits = 8);
void write_png(const std::filesystem::path& path, const Image& image, int bits = 8);

/// Every level, bit for bit. `srgb` only labels the format, and so needs the DX10 header.
Bytes encode_dds(const Texels& texels, bool srgb = false);
void write_dds(const std::filesystem::path& path, const Texels& texels, bool srgb = false);

}  // namespace gt
