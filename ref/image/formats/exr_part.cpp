#include "image/formats/exr_part.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfRgbaFile.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "core/error.hpp"
#include "image/formats/exr_zip.hpp"
#include "image/formats/little_endian.hpp"

namespace gt {
namespace {

/// Strips are read in parallel, each through its own reader. No compression has taller chunks (DWAB).
constexpr int exr_strip_rows = 256;

using StoredChannels = std::vector<Imf::Channel>;

bool is_subsampled(const Imf::Channel& channel) { return channel.xSampling != 1 || channel.ySampling != 1; }

/// Rows [top, end) of the data window. Whole numbers keep their bits for now.
void read_strip(Imf::InputPart& part, const StoredChannels& stored, int top, int end, Image& image) {
    const Imath::Box2i window = part.header().dataWindow();
    Imf::FrameBuffer buffer;
    for (std::size_t c = 0; c < stored.size(); ++c) {
        const std::size_t x_stride = sizeof(float) * stored[c].xSampling;
        const std::size_t y_stride = sizeof(float) * stored[c].ySampling * image.width;
        buffer.insert(image.channels[c].name,
                      Imf::Slice::Make(stored[c].type == Imf::UINT ? Imf::UINT : Imf::FLOAT,
                                       image.channels[c].values.data(), window, x_stride, y_stride,
                                       stored[c].xSampling, stored[c].ySampling));
    }
    part.setFrameBuffer(buffer);
    part.readPixels(window.min.y + top, window.min.y + end - 1);
}

void read_zip_strip(Imf::InputPart& part, const StoredChannels& stored, int top, int end, Image& image) {
    const int chunk_rows = part.header().compression() == Imf::ZIP_COMPRESSION ? 16 : 1;
    const std::size_t width = image.width;
    const auto row_bytes = [&](const Imf::Channel& channel) {
        return width * (channel.type == Imf::HALF ? 2 : 4);
    };
    std::size_t all_channels = 0;
    for (const Imf::Channel& channel : stored) all_channels += row_bytes(channel);

    std::vector<std::uint8_t> raw;
    for (int first = top; first < end; first += chunk_rows) {
        const int rows = std::min(chunk_rows, end - first);
        const char* packed = nullptr;
        int size = 0;
        part.rawPixelData(part.header().dataWindow().min.y + first, packed, size);
        raw.resize(all_channels * rows);
        unzip_exr_chunk({reinterpret_cast<const std::uint8_t*>(packed), static_cast<std::size_t>(size)}, raw);
        const std::uint8_t* from = raw.data();
        for (int y = first; y < first + rows; ++y) {
            for (std::size_t c = 0; c < stored.size(); from += row_bytes(stored[c++])) {
                float* to = &image.channels[c].values[image.index(0, y)];
                if (stored[c].type == Imf::HALF) {
                    for (std::size_t x = 0; x < width; ++x)
                        to[x] = imath_half_to_float(load_le<std::uint16_t>(from + 2 * x));
                } else {
                    std::memcpy(to, from, width * sizeof(float));
                }
            }
        }
    }
}

/// Each sample fills the pixels that it stands for.
void spread_samples(Plane& values, const Image& image, const Imf::Channel& stored) {
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            values[image.index(x, y)] =
                values[image.index(x - x % stored.xSampling, y - y % stored.ySampling)];
        }
    }
}

/// A float holds 24 bits. So that ids which differ stay different, larger ones add a channel of low bytes.
void convert_whole_numbers(Image& image, std::size_t channel) {
    Plane& values = image.channels[channel].values;
    Plane low_bytes(values.size());
    bool large = false;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto number = load_le<std::uint32_t>(reinterpret_cast<const std::uint8_t*>(&values[i]));
        large = large || number > 1U << 24U;
        low_bytes[i] = static_cast<float>(number & 255U);
        values[i] = static_cast<float>(number);
    }
    if (large) image.channels.push_back({image.channels[channel].name + "_low_byte", std::move(low_bytes)});
}

/// OpenEXR's RGBA interface has the chroma filter and the file's luminance weights.
void convert_luminance_chroma(const ByteSource& bytes, Image& image) {
    ExrSource source(bytes);
    Imf::RgbaInputFile file(source, 0);
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> pixels(image.pixels());
    file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, image.width);
    file.readPixels(window.min.y, window.max.y);
    const auto replace = [&](std::string_view from, std::string_view to, Imath::half Imf::Rgba::*member) {
        Channel& channel = *image.find(from);
        channel.name = to;
        std::ranges::transform(pixels, channel.values.begin(), member);
    };
    replace("RY", "R", &Imf::Rgba::r);
    replace("Y", "G", &Imf::Rgba::g);
    replace("BY", "B", &Imf::Rgba::b);
}

}  // namespace

bool ExrSource::read(char* to, int size) {
    if (size < 0 || at_ > bytes_.size || bytes_.size - at_ < static_cast<std::size_t>(size)) {
        throw InputError("truncated: the EXR stops before its last pixel");
    }
    bytes_.read(at_, {to, static_cast<std::size_t>(size)});
    at_ += size;
    return at_ < bytes_.size;
}

Image read_exr_part(const ByteSource& bytes, int part, const Imf::Header& header) {
    const Imath::V2i size = header.dataWindow().size() + Imath::V2i(1);
    Image image{size.x, size.y};
    StoredChannels stored;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        stored.push_back(channel.channel());
        image.add(channel.name()).precision.bits = stored.back().type == Imf::HALF ? 10 : 23;
        if (stored.back().type == Imf::FLOAT && header.compression() == Imf::PXR24_COMPRESSION) {
            image.channels.back().precision.bits = 15;
        }
    }
    const bool zip =
        (header.compression() == Imf::ZIP_COMPRESSION || header.compression() == Imf::ZIPS_COMPRESSION) &&
        !header.hasTileDescription() && std::ranges::none_of(stored, is_subsampled);
    tbb::parallel_for(0, image.height, exr_strip_rows, [&](int top) {
        ExrReader reader(bytes);
        Imf::InputPart input(reader.file, part);
        (zip ? read_zip_strip : read_strip)(input, stored, top, std::min(top + exr_strip_rows, image.height),
                                            image);
    });

    for (std::size_t c = 0; c < stored.size(); ++c) {
        if (is_subsampled(stored[c])) spread_samples(image.channels[c].values, image, stored[c]);
        if (stored[c].type == Imf::UINT) convert_whole_numbers(image, c);
    }
    const auto has = [&](std::string_view name) { return image.find(name) != nullptr; };
    if (part == 0 && has("Y") && has("RY") && has("BY") && !has("R") && !has("G") && !has("B")) {
        convert_luminance_chroma(bytes, image);
    }
    return image;
}

}  // namespace gt
