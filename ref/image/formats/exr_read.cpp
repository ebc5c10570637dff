#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFloatAttribute.h>
#include <ImfHeader.h>
#include <ImfPartType.h>
#include <ImfStringAttribute.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "image/formats/exr_part.hpp"
#include "image/formats/little_endian.hpp"

namespace gt {
namespace {

using Window = Imath::Box2i;

std::int64_t width_of(const Window& window) { return std::int64_t{window.max.x} - window.min.x + 1; }
std::int64_t height_of(const Window& window) { return std::int64_t{window.max.y} - window.min.y + 1; }

/// OpenEXR allocates what an attribute's size field asks for before it reads, so those are checked first.
void check_attribute_sizes(const ByteSource& bytes) {
    std::uint64_t at = 4;
    const auto next = [&]<class Number>(Number) {
        require_bytes(bytes.size, at + sizeof(Number), "the EXR header");
        std::array<char, sizeof(Number)> stored{};
        bytes.read(std::exchange(at, at + sizeof(Number)), stored);
        return load_le<Number>(reinterpret_cast<const std::uint8_t*>(stored.data()));
    };
    const auto skip_text = [&] {
        const std::uint64_t start = at;
        // No name is longer than 255 bytes; OpenEXR refuses one that seems to be.
        while (next(std::uint8_t{}) != 0 && at - start <= 256) continue;
        return at - start > 1;
    };
    const bool multi_part = Imf::isMultiPart(next(std::int32_t{}));
    for (bool more = true; more;) {
        more = false;  // A header with no attribute ends the list of parts.
        while (skip_text()) {
            skip_text();
            const std::uint32_t size = next(std::uint32_t{});
            require_bytes(bytes.size, at += size, "the EXR header");
            more = multi_part;
        }
    }
}

/// No compression packs pixels into fewer bytes than this.
std::uint64_t fewest_bytes(const Imf::Header& header) {
    std::uint64_t raw = 0;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        const Imf::Channel& stored = channel.channel();
        raw += (width_of(header.dataWindow()) / stored.xSampling) *
               (height_of(header.dataWindow()) / stored.ySampling) * (stored.type == Imf::HALF ? 2 : 4);
    }
    if (header.compression() == Imf::NO_COMPRESSION) return raw;
    // DWA can reduce an 8 x 8 block of floats to one half, and PXR24 drops a byte in four, before deflate.
    return raw / (best_deflate_ratio * (header.compression() >= Imf::DWAA_COMPRESSION ? 128 : 2));
}

void check_parts(const ByteSource& bytes, const Imf::MultiPartInputFile& file, int largest_side) {
    std::int64_t channels = 0;
    std::uint64_t needed = 0;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::Header& header = file.header(part);
        if (header.hasType() && Imf::isDeepData(header.type())) {
            throw InputError("deep EXR is not supported; flatten it first");
        }
        if (header.find("envmap") != header.end() && header.hasTileDescription() &&
            height_of(header.dataWindow()) == 6 * width_of(header.dataWindow())) {
            throw InputError("an EXR cube map is not supported; save one 2D image of it");
        }
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
            ++channels;
        if (channels > limits::image_channels) {
            throw InputError(
                fmt::format("the EXR has more than {} channels, which is the limit", limits::image_channels));
        }
        for (const Window& window : {header.dataWindow(), header.displayWindow()}) {
            require_image_size(width_of(window), height_of(window), channels, largest_side);
        }
        needed += fewest_bytes(header);
        require_bytes(
            bytes.size, needed,
            fmt::format("a {} x {} EXR", width_of(header.dataWindow()), height_of(header.dataWindow())));
        if (!file.partComplete(part)) throw InputError("truncated: the EXR was not written to its end");
    }
    if (channels == 0) throw InputError("the EXR has no channels");
}

/// Pixels of `to` that `from` does not cover are 0.
Image reframed(Image image, const Window& from, const Window& to) {
    if (from == to) return image;
    Image out{static_cast<int>(width_of(to)), static_cast<int>(height_of(to))};
    const Window both({std::max(from.min.x, to.min.x), std::max(from.min.y, to.min.y)},
                      {std::min(from.max.x, to.max.x), std::min(from.max.y, to.max.y)});
    for (Channel& channel : image.channels) {
        Plane values(out.pixels(), 0.0F);
        for (int y = both.min.y; !both.isEmpty() && y <= both.max.y; ++y) {
            std::copy_n(&channel.values[image.index(both.min.x - from.min.x, y - from.min.y)], width_of(both),
                        &values[out.index(both.min.x - to.min.x, y - to.min.y)]);
        }
        channel.values = std::move(values);
        out.channels.push_back(std::move(channel));
    }
    return out;
}

/// A part's bare R or X means nothing without the part's name, unless that is a name for the main image.
void name_after_part(Image& image, const std::string& part, std::set<std::string>& taken) {
    constexpr std::array<std::string_view, 6> main_names{"rgba",   "rgb", "main",
                                                         "beauty", "lit", "finalimage"};
    const bool main_image = std::ranges::count(main_names, lower_case(part)) > 0;
    for (Channel& channel : image.channels) {
        if (channel.name.size() == 1 && !main_image) channel.name = part + "." + channel.name;
        while (!taken.insert(channel.name).second) channel.name = part + "." + channel.name;
    }
}

void read_attributes(const Imf::Header& header, Image& image) {
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        const std::string name = entry.name();
        if (name == "name" || name == "type") continue;  // These describe the part, not the image.
        if (const auto* text = header.findTypedAttribute<Imf::StringAttribute>(name)) {
            image.attributes.emplace(name, text->value());
        } else if (name.find('/') == std::string::npos) {
            continue;  // Numbers are kept only under an application's prefix, such as unreal/.
        } else if (const auto* single = header.findTypedAttribute<Imf::FloatAttribute>(name)) {
            image.attributes.emplace(name, fmt::format("{}", single->value()));
        } else if (const auto* number = header.findTypedAttribute<Imf::DoubleAttribute>(name)) {
            image.attributes.emplace(name, fmt::format("{}", number->value()));
        }
    }
}

std::string describe_exr(const Imf::MultiPartInputFile& file, const Image& image) {
    constexpr std::array<std::string_view, 10> compressions{"uncompressed", "RLE", "ZIPS", "ZIP",  "PIZ",
                                                            "PXR24",        "B44", "B44A", "DWAA", "DWAB"};
    const auto halves =
        std::ranges::count(image.channels, 10, [](const Channel& c) { return c.precision.bits; });
    const std::size_t compression = file.header(0).compression();
    std::string text = fmt::format("EXR, {}", halves == 0                            ? "float"
                                              : halves == std::ssize(image.channels) ? "half"
                                                                                     : "half and float");
    if (compression < compressions.size()) text += fmt::format(", {}", compressions[compression]);
    if (file.header(0).hasTileDescription()) text += ", tiled";
    if (file.parts() > 1) text += fmt::format(", {} parts", file.parts());
    return text;
}

ImageFile read_exr_parts(const ByteSource& bytes, bool with_extras, int largest_side) {
    const ExrReader reader(bytes);
    const Imf::MultiPartInputFile& file = reader.file;
    check_parts(bytes, file, largest_side);
    const Window display = file.header(0).displayWindow();  // All parts share it.
    ImageFile out{.image = {static_cast<int>(width_of(display)), static_cast<int>(height_of(display))},
                  .named_layers = true};
    std::set<std::string> taken;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::Header& header = file.header(part);
        Image image = read_exr_part(bytes, part, header);
        const std::string of_part = file.parts() > 1 ? " of " + header.name() : "";
        if (file.parts() > 1) name_after_part(image, header.name(), taken);
        const Window data = header.dataWindow();
        if (with_extras && !(display.intersects(data.min) && display.intersects(data.max))) {
            out.extras.push_back({"data window" + of_part, image});
        }
        if (header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL) {
            out.notes.push_back(fmt::format("the smaller mip levels{} are left out", of_part));
        }
        if (header.compression() >= Imf::B44_COMPRESSION) {
            out.notes.push_back(fmt::format("the compression{} is lossy", of_part));
        }
        for (Channel& channel : reframed(std::move(image), data, display).channels) {
            out.image.channels.push_back(std::move(channel));
        }
        read_attributes(header, out.image);
    }
    out.format = describe_exr(file, out.image);
    return out;
}

/// The format wants channels in the order of their names, and OpenEXR takes their data to be so. Godot 3's
/// save_exr lists and stores B, G, R, A, which puts each one's values under the name before its own.
void mend_godot_order(const ByteSource& bytes, ImageFile& file) {
    using std::string_view_literals::operator""sv;
    constexpr std::string_view list = "channels\0chlist\0\x49\0\0\0"sv;
    constexpr std::size_t entry = 18;  // A one-letter name, and its type and sampling.
    if (file.image.channels.size() != 4) return;
    std::string header(list.size() + 4 * entry, 0);
    bytes.read(8, header);
    if (!header.starts_with(list)) return;
    for (std::size_t c = 0; c < 4; ++c) {
        if (header[list.size() + c * entry] != "BGRA"[c] || file.image.find({&"BGRA"[c], 1}) == nullptr)
            return;
    }
    for (const char* name : {"B", "G", "R"})
        std::swap(file.image.find("A")->values, file.image.find(name)->values);
    file.notes.emplace_back("its channels are out of order, as Godot 3 writes them; they are read as listed");
}

}  // namespace

ImageFile decode_exr(const ByteSource& bytes, bool with_extras, int largest_side) {
    check_attribute_sizes(bytes);
    try {
        ImageFile file = read_exr_parts(bytes, with_extras, largest_side);
        mend_godot_order(bytes, file);
        return file;
    } catch (const Iex::BaseExc& error) {
        throw InputError(fmt::format("truncated or damaged EXR: {}", error.what()));
    }
}

}  // namespace gt
