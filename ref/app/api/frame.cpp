#include "groundtruth/frame.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/api/data.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "image/frame.hpp"
#include "image/transfer.hpp"
#include "image/write.hpp"

namespace groundtruth {
namespace {

const gt::BuiltInLayer& layer_named(std::string_view name) {
    const std::string wanted = gt::lower_case(name);
    for (const gt::BuiltInLayer& layer : gt::built_in_layers) {
        if (layer.name == wanted) return layer;
    }
    throw Error(
        fmt::format("there is no layer '{}'; a frame has object, depth, position, fade, albedo, normal, "
                    "roughness and lit",
                    name));
}

/// The layer's channels, with their values as the buffer holds them.
template <class Value>
std::vector<gt::Channel> unpack(const gt::Image& image, const gt::BuiltInLayer& layer,
                                std::span<const Value> values, const Layout& layout) {
    const std::size_t stride = layout.stride == 0 ? layer.count : std::size_t(std::max(layout.stride, 0));
    if (layout.offset < 0 || std::size_t(layout.offset) + layer.count > stride) {
        throw Error(fmt::format("{} has {} a pixel, which a stride of {} cannot hold from offset {}",
                                layer.name, gt::counted(std::int64_t(layer.count), "value"), stride,
                                layout.offset));
    }
    if (values.size() != image.pixels() * stride) {
        throw Error(fmt::format("{}: got {} values; {} x {} pixels with a stride of {} need {}", layer.name,
                                values.size(), image.width, image.height, stride, image.pixels() * stride));
    }
    std::vector<gt::Channel> channels;
    for (const std::string_view name : layer.channels()) {
        const std::size_t offset = std::size_t(layout.offset) + channels.size();
        gt::Channel channel{.name = std::string(name), .values = gt::Plane(image.pixels())};
        for (int y = 0; y < image.height; ++y) {
            const int row = layout.bottom_up ? image.height - 1 - y : y;
            for (int x = 0; x < image.width; ++x) {
                channel.values[image.index(x, y)] = values[image.index(x, row) * stride + offset];
            }
        }
        channels.push_back(std::move(channel));
    }
    return channels;
}

/// Keeps the channels in the order of built_in_channels.
void put_channels(gt::Image& image, std::vector<gt::Channel> channels) {
    for (gt::Channel& channel : channels) {
        std::erase_if(image.channels, [&](const gt::Channel& old) { return old.name == channel.name; });
        image.channels.push_back(std::move(channel));
    }
    std::ranges::sort(image.channels, {}, [](const gt::Channel& channel) {
        return std::ranges::find(gt::built_in_channels, channel.name);
    });
}

/// A cleared target is black, which would decode to (-1, -1, -1); the sky's normal is 0.
void mark_sky_normals(std::vector<gt::Channel>& normal) {
    for (std::size_t i = 0; i < normal[0].values.size(); ++i) {
        if (std::ranges::any_of(normal, [i](const gt::Channel& axis) { return axis.values[i] != -1; }))
            continue;
        for (gt::Channel& axis : normal) axis.values[i] = 0;
    }
}

void decode_bytes(gt::Channel& channel, const gt::Encoding& encoding) {
    for (float& value : channel.values) value = static_cast<float>(gt::decode_value(encoding, value / 255.0));
    channel.history = {encoding};
}

}  // namespace

Frame::Frame(int width, int height) : data_(std::make_shared<Data>()) {
    if (std::min(width, height) < 1 || std::max(width, height) > gt::limits::image_side) {
        throw Error(fmt::format("a frame of {} x {}; each side must be 1 to {}", width, height,
                                gt::limits::image_side));
    }
    data_->image.width = width;
    data_->image.height = height;
}

Frame Frame::read(const std::filesystem::path& capture) {
    return with_public_errors([&] { return Frame(std::make_shared<Data>(Data{gt::read_capture(capture)})); });
}

void Frame::write(const std::filesystem::path& exr) const {
    if (data_->image.channels.empty()) throw Error("the frame has no layer to write");
    with_public_errors([&] { gt::write_exr(exr, data_->image); });
}

int Frame::width() const { return data_->image.width; }

int Frame::height() const { return data_->image.height; }

Frame& Frame::set_layer(std::string_view name, std::span<const float> values, const Layout& layout) {
    if (layout.srgb) throw Error("Layout::srgb is for bytes; floats must be linear");
    std::vector<gt::Channel> channels = unpack(data_->image, layer_named(name), values, layout);
    if (layout.half) {
        for (gt::Channel& channel : channels) channel.precision.bits = 10;
    }
    put_channels(own_data().image, std::move(channels));
    return *this;
}

Frame& Frame::set_layer(std::string_view name, std::span<const std::uint8_t> values, const Layout& layout) {
    const gt::BuiltInLayer& layer = layer_named(name);
    if (layout.half) throw Error("Layout::half is for floats, not bytes");
    if (layer.name == "depth" || layer.name == "position") {
        throw Error(fmt::format("bytes cannot hold {}; give floats", layer.name));
    }
    std::vector<gt::Channel> channels = unpack(data_->image, layer, values, layout);
    const bool is_normal = layer.name == "normal";
    const gt::Encoding encoding{.precision = {gt::Precision::Kind::unorm, 8},
                                .curve = layout.srgb ? gt::Transfer::srgb : gt::Transfer::linear,
                                .scale = is_normal ? 2.0 : 1.0,
                                .offset = is_normal ? -1.0 : 0.0};
    if (layer.name != "object") {
        for (gt::Channel& channel : channels) decode_bytes(channel, encoding);
    }
    if (is_normal) mark_sky_normals(channels);
    put_channels(own_data().image, std::move(channels));
    return *this;
}

Frame& Frame::set_device(std::string_view name) {
    Data& data = own_data();
    data.device = name;
    data.image.attributes[std::string(gt::device_attribute)] = name;
    return *this;
}

bool Frame::has_layer(std::string_view name) const {
    return std::ranges::all_of(layer_named(name).channels(), [this](std::string_view channel) {
        return data_->image.find(channel) != nullptr;
    });
}

std::vector<float> Frame::layer(std::string_view name) const {
    if (!has_layer(name)) throw Error(fmt::format("this frame has no {} layer", name));
    const std::span<const std::string_view> channels = layer_named(name).channels();
    std::vector<float> values(data_->image.pixels() * channels.size());
    for (std::size_t c = 0; c < channels.size(); ++c) {
        const gt::Plane& plane = data_->image.find(channels[c])->values;
        for (std::size_t i = 0; i < plane.size(); ++i) values[i * channels.size() + c] = plane[i];
    }
    return values;
}

Frame::Data& Frame::own_data() {
    if (data_.use_count() > 1) data_ = std::make_shared<Data>(*data_);
    return *data_;
}

}  // namespace groundtruth
