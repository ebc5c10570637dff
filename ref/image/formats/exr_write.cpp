#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
#include <ImfVersion.h>
#include <half.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "image/formats/exr_zip.hpp"
#include "image/formats/little_endian.hpp"
#include "image/write.hpp"

namespace gt {
namespace {

constexpr int zip_rows = 16;

class ExrSink : public Imf::OStream {
public:
    explicit ExrSink(Bytes& bytes) : Imf::OStream("memory"), bytes_(bytes) {}

    void write(const char* data, int size) override {
        bytes_.resize(std::max(bytes_.size(), at_ + size));
        std::copy_n(data, size, bytes_.data() + at_);
        at_ += size;
    }
    std::uint64_t tellp() override { return at_; }
    void seekp(std::uint64_t at) override { at_ = at; }

    template <class T>
    void put(T value) {
        write(reinterpret_cast<const char*>(&value), sizeof value);
    }

private:
    Bytes& bytes_;
    std::size_t at_ = 0;
};

Imf::Header exr_header(const Image& image, const ExrOptions& options) {
    Imf::Header header(image.width, image.height);
    constexpr std::array compressions{Imf::NO_COMPRESSION, Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION};
    header.compression() = compressions.at(static_cast<std::size_t>(options.compression));
    for (const Channel& channel : image.channels) {
        header.channels().insert(channel.name, Imf::Channel(options.half ? Imf::HALF : Imf::FLOAT));
    }
    for (const auto& [name, text] : image.attributes) header.insert(name, Imf::StringAttribute(text));
    header.sanityCheck();
    return header;
}

/// Row by row, and within a row channel by channel, in the header's order.
Bytes raw_exr_chunk(const Image& image, const std::vector<const Channel*>& channels, int top, bool as_half) {
    const int rows = std::min(zip_rows, image.height - top);
    const std::size_t width = image.width;
    const std::size_t row_bytes = width * (as_half ? 2 : 4);
    Bytes raw(rows * channels.size() * row_bytes);
    std::uint8_t* out = raw.data();
    for (int y = top; y < top + rows; ++y) {
        for (const Channel* channel : channels) {
            const float* row = &channel->values[image.index(0, y)];
            if (as_half) {
                for (std::size_t x = 0; x < width; ++x) store_le(out + 2 * x, imath_float_to_half(row[x]));
            } else {
                std::memcpy(out, row, row_bytes);
            }
            out += row_bytes;
        }
    }
    return raw;
}

/// "OpenEXR File Layout": magic number, version, header, the chunks' offsets, the chunks.
void write_zip_exr(ExrSink& sink, const Imf::Header& header, const Image& image, bool as_half) {
    std::vector<const Channel*> channels;
    bool long_names =
        std::ranges::any_of(image.attributes, [](const auto& entry) { return entry.first.size() > 31; });
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        channels.push_back(image.find(channel.name()));
        long_names = long_names || std::strlen(channel.name()) > 31;
    }
    std::vector<Bytes> chunks((image.height + zip_rows - 1) / zip_rows);
    tbb::parallel_for(0, static_cast<int>(chunks.size()), [&](int i) {
        chunks[i] = zip_exr_chunk(raw_exr_chunk(image, channels, i * zip_rows, as_half));
    });

    sink.put(Imf::MAGIC);
    sink.put(Imf::EXR_VERSION | (long_names ? Imf::LONG_NAMES_FLAG : 0));
    header.writeTo(sink);
    std::uint64_t offset = sink.tellp() + sizeof offset * chunks.size();
    for (const Bytes& chunk : chunks) {
        sink.put(offset);
        offset += 2 * sizeof(std::int32_t) + chunk.size();
    }
    for (std::size_t i = 0; i < chunks.size(); ++i) {
        const Bytes chunk = std::move(chunks[i]);
        sink.put(static_cast<std::int32_t>(i * zip_rows));
        sink.put(static_cast<std::int32_t>(chunk.size()));
        sink.write(reinterpret_cast<const char*>(chunk.data()), static_cast<int>(chunk.size()));
    }
}

void write_other_exr(ExrSink& sink, const Imf::Header& header, const Image& image, bool as_half) {
    std::vector<std::vector<Imath::half>> halves;
    Imf::FrameBuffer buffer;
    for (const Channel& channel : image.channels) {
        const void* values = channel.values.data();
        if (as_half) values = halves.emplace_back(channel.values.begin(), channel.values.end()).data();
        buffer.insert(channel.name,
                      Imf::Slice::Make(as_half ? Imf::HALF : Imf::FLOAT, values, header.dataWindow()));
    }
    Imf::OutputFile file(sink, header, 0);
    file.setFrameBuffer(buffer);
    file.writePixels(image.height);
}

}  // namespace

Bytes encode_exr(const Image& image, const ExrOptions& options) {
    const Imf::Header header = exr_header(image, options);
    Bytes bytes;
    ExrSink sink(bytes);
    (options.compression == ExrCompression::zip ? write_zip_exr : write_other_exr)(sink, header, image,
                                                                                   options.half);
    return bytes;
}

void write_exr(const std::filesystem::path& path, const Image& image, const ExrOptions& options) {
    write_file(path, encode_exr(image, options));
}

}  // namespace gt
