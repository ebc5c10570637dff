#include <Imath/half.h>
#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <memory>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "image/formats/decoders.hpp"
#include "image/formats/little_endian.hpp"
#include "image/texels/texel_layout.hpp"

namespace gt {
namespace {

/// libtiff over bytes in memory. It keeps the library's first complaint, and prints nothing.
class TiffFile {
public:
    explicit TiffFile(ByteView bytes) : bytes_(bytes) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), limits::archive_entry_bytes);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), complain, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        tiff_.reset(TIFFClientOpenExt(
            "TIFF", "rm", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; }, seek,
            [](thandle_t) { return 0; }, [](thandle_t file) -> toff_t { return self(file).bytes_.size(); },
            nullptr, nullptr, options.get()));
        if (!tiff_) fail();
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return tiff_.get(); }

    template <class Value>
    Value tag(std::uint32_t number, Value fallback) const {
        TIFFGetField(get(), number, &fallback);
        return fallback;
    }

    [[noreturn]] void fail() const { throw InputError("truncated or damaged TIFF: " + complaint_); }

private:
    static TiffFile& self(void* handle) { return *static_cast<TiffFile*>(handle); }

    [[gnu::format(printf, 4, 0)]] static int complain(TIFF* /*tiff*/, void* handle, const char* /*module*/,
                                                      const char* format, va_list values) {
        std::array<char, 200> text{};
        if (self(handle).complaint_.empty() && std::vsnprintf(text.data(), text.size(), format, values) > 0)
            self(handle).complaint_ = text.data();
        return 1;
    }

    static tmsize_t read(thandle_t handle, void* to, tmsize_t size) {
        TiffFile& file = self(handle);
        const ByteView rest = file.bytes_.subspan(std::min<toff_t>(file.at_, file.bytes_.size()));
        size = std::min<tmsize_t>(size, std::ssize(rest));
        std::copy_n(rest.begin(), size, static_cast<std::uint8_t*>(to));
        file.at_ += size;
        return size;
    }

    static toff_t seek(thandle_t handle, toff_t offset, int from) {
        TiffFile& file = self(handle);
        return file.at_ = offset + (from == SEEK_CUR ? file.at_ : from == SEEK_END ? file.bytes_.size() : 0);
    }

    ByteView bytes_;
    toff_t at_ = 0;
    std::string complaint_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

struct TiffLayout {
    std::uint32_t width, height;
    int samples;   // In a pixel.
    int channels;  // Those of them that we keep.
};

/// Strips are tiles as wide as the image. A planar file has a set of them for each sample.
template <class Sample, class Stored>
Texels read_tiff_samples(const TiffFile& file, const TiffLayout& layout, TexelFormat format, Stored one) {
    TIFF* tiff = file.get();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const bool planar = file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    const std::uint32_t across = file.tag(TIFFTAG_TILEWIDTH, layout.width);
    const std::uint32_t down = tiled ? file.tag(TIFFTAG_TILELENGTH, layout.height)
                                     : std::min(file.tag(TIFFTAG_ROWSPERSTRIP, layout.height), layout.height);
    const int together = planar ? 1 : layout.samples;
    require_image_size(across, down, together, limits::image_side);
    std::vector<Sample, Unset<Sample>> piece(std::size_t{across} * down * together);
    const auto piece_bytes = static_cast<tmsize_t>(piece.size() * sizeof(Sample));

    // The image grows as it is decoded, so that a header alone costs no memory.
    Texels texels{format, {{static_cast<int>(layout.width), static_cast<int>(layout.height)}}};
    const auto copy_piece = [&](std::uint32_t left, std::uint32_t top, int first) {
        const std::size_t rows = std::min(down, layout.height - top);
        const auto plane = static_cast<std::uint16_t>(first);
        const tmsize_t got =
            tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), piece.data(),
                                        piece_bytes)
                  : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), piece.data(), piece_bytes);
        if (got < static_cast<tmsize_t>(rows * across * together * sizeof(Sample))) file.fail();
        texels.bytes.resize((top + rows) * layout.width * unit_bytes(format));
        for (std::size_t y = 0; y < rows; ++y) {
            for (std::size_t x = 0; x < std::min(across, layout.width - left); ++x) {
                std::uint8_t* to = &texels.bytes[((top + y) * layout.width + left + x) * unit_bytes(format)];
                auto texel =
                    first == 0 ? std::array<Stored, 4>{0, 0, 0, one} : load_le<std::array<Stored, 4>>(to);
                for (int c = first; c < std::min(first + together, layout.channels); ++c) {
                    const auto value = static_cast<Stored>(piece[(y * across + x) * together + c - first]);
                    texel[layout.channels == 2 && c == 1 ? 3 : c] = value;
                    if (layout.channels < 3 && c == 0) texel[1] = texel[2] = value;
                }
                store_le(to, texel);
            }
        }
    };
    for (std::uint32_t top = 0; top < layout.height; top += down) {
        for (std::uint32_t left = 0; left < layout.width; left += across) {
            for (int first = 0; first < layout.channels; first += together) copy_piece(left, top, first);
        }
    }
    return texels;
}

/// Unsigned samples of 8 and 16 bits are fractions. Any other is a number: surveys keep metres in signed
/// ones.
Texels read_tiff_texels(const TiffFile& file, const TiffLayout& layout, int kind, int bits) {
    const auto numbers = [&]<class Sample>(Sample /*type*/) {
        return read_tiff_samples<Sample>(file, layout, TexelFormat::rgba32f, 1.0F);
    };
    if (kind == SAMPLEFORMAT_UINT && bits == 8)
        return read_tiff_samples<std::uint8_t>(file, layout, TexelFormat::rgba8, std::uint8_t{255});
    if (kind == SAMPLEFORMAT_UINT && bits == 16)
        return read_tiff_samples<std::uint16_t>(file, layout, TexelFormat::rgba16, std::uint16_t{65535});
    if (kind == SAMPLEFORMAT_INT && bits == 16) return numbers(std::int16_t{});
    if (kind == SAMPLEFORMAT_INT && bits == 32) return numbers(std::int32_t{});
    if (kind == SAMPLEFORMAT_IEEEFP && bits == 16) return numbers(Imath::half{});
    if (kind == SAMPLEFORMAT_IEEEFP && bits == 32) return numbers(float{});
    if (kind == SAMPLEFORMAT_IEEEFP && bits == 64) return numbers(double{});
    throw InputError(
        fmt::format("a TIFF of {}-bit samples in sample format {} is not supported; save 8- or 16-bit "
                    "integers, or floats",
                    bits, kind));
}

}  // namespace

TexelFile decode_tiff(ByteView bytes, int largest_side) {
    const TiffFile tiff(bytes);
    int colours = tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (colours == PHOTOMETRIC_YCBCR && tiff.tag<std::uint16_t>(TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG) {
        TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        colours = PHOTOMETRIC_RGB;
    }
    if (colours != PHOTOMETRIC_MINISBLACK && colours != PHOTOMETRIC_RGB)
        throw InputError(
            "a palette, CMYK, Lab or white-is-zero TIFF is not supported; save it as grey or RGB");
    if (tiff.tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) != ORIENTATION_TOPLEFT)
        throw InputError(
            "the TIFF is marked as turned or mirrored, which only some programs heed; save it upright");

    const int samples = tiff.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    const TiffLayout layout{tiff.tag(TIFFTAG_IMAGEWIDTH, 0U), tiff.tag(TIFFTAG_IMAGELENGTH, 0U), samples,
                            std::min(samples, 4)};
    require_image_size(layout.width, layout.height, std::max(samples, 4), largest_side);
    const int bits = tiff.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    const int kind = tiff.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);

    TexelFile file{.texels = read_tiff_texels(tiff, layout, kind, bits)};
    describe_channels(file, "TIFF", layout.channels, bits);
    if (kind != SAMPLEFORMAT_UINT) {
        file.format += kind == SAMPLEFORMAT_INT ? ", signed" : ", float";
        file.transfer = Transfer::linear;
        for (Precision& precision : file.precision) {
            if (precision.bits > 0) precision = {.bits = kind == SAMPLEFORMAT_IEEEFP && bits == 16 ? 10 : 23};
        }
    }
    if (samples > 4)
        file.notes.push_back(fmt::format("only the first 4 of its {} channels are read", samples));
    if (TIFFLastDirectory(tiff.get()) == 0) file.notes.emplace_back("only the first of its images is read");
    return file;
}

}  // namespace gt
