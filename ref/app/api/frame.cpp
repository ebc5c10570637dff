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

[[noreturn]] void refuse_layer(std::string_view name) {
    throw Error(
        fmt::format("there is no layer '{}'; a frame has {}, and a shader's outputs, which set_output gives",
                    name, gt::built_in_layout().names()));
}

const gt::FrameLayer& layer_named(std::string_view name) {
    const gt::FrameLayer* layer = gt::built_in_layout().find(gt::lower_case(name));
    if (layer == nullptr) refuse_layer(name);
    return *layer;
}

/// What a shader's output of so many components gives, as in a scene's `outputs`.
gt::FrameLayer output_named(std::string_view name, int components) {
    if (components < 1 || components > 4)
        throw Error(fmt::format("{}: an output has 1 to 4 components, not {}", name, components));
    if (name.empty()) throw Error("an output needs a name");
    gt::FrameLayer layer{.name = std::string(name)};
    if (const gt::FrameLayer* own = gt::built_in_layout().find(name)) {
        layer = *own;
        if (name == "lit") layer.channels.emplace_back("A");
    } else {
        for (const char letter : std::string_view("RGBA"))
            layer.channels.push_back(layer.name + '.' + letter);
    }
    layer.channels.resize(std::min(layer.channels.size(), static_cast<std::size_t>(components)));
    return layer;
}

/// The channels that `layer` returns; none if the frame lacks any of them.
std::vector<const gt::Channel*> channels_named(const gt::Image& image, std::string_view name) {
    std::vector<const gt::Channel*> channels;
    const auto gather = [&](const std::vector<std::string>& names) {
        for (const std::string& each : names) channels.push_back(image.find(each));
    };
    const gt::FrameLayer* own = gt::built_in_layout().find(gt::lower_case(name));
    if (own == nullptr && !name.empty()) {
        gather(output_named(name, 4).channels);
        if (name == "alpha" && channels[0] == nullptr) gather({"A"});
        std::erase(channels, nullptr);
    } else if (own != nullptr) {
        gather(own->channels);
        if (std::ranges::count(channels, nullptr) > 0) channels.clear();
    }
    return channels;
}

/// The layer's channels, with their values as the buffer holds them.
template <class Value>
std::vector<gt::Channel> unpack(const gt::Image& image, const gt::FrameLayer& layer,
                                std::span<const Value> values, const Layout& layout) {
    const std::size_t count = layer.channels.size();
    const std::size_t stride = layout.stride == 0 ? count : std::size_t(std::max(layout.stride, 0));
    if (layout.offset < 0 || std::size_t(layout.offset) + count > stride) {
        throw Error(fmt::format("{} has {} a pixel, which a stride of {} cannot hold from offset {}",
                                layer.name, gt::counted(std::int64_t(count), "value"), stride,
                                layout.offset));
    }
    if (values.size() != image.pixels() * stride) {
        throw Error(fmt::format("{}: got {} values; {} x {} pixels with a stride of {} need {}", layer.name,
                                values.size(), image.width, image.height, stride, image.pixels() * stride));
    }
    std::vector<gt::Channel> channels;
    for (const std::string_view name : layer.channels) {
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
    std::ranges::stable_sort(image.channels, {}, [](const gt::Channel& channel) {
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

std::vector<gt::Channel> from_floats(const gt::Image& image, const gt::FrameLayer& layer,
                                     std::span<const float> values, const Layout& layout) {
    if (layout.srgb) throw Error("Layout::srgb is for bytes; floats must be linear");
    std::vector<gt::Channel> channels = unpack(image, layer, values, layout);
    if (layout.half) {
        for (gt::Channel& channel : channels) channel.precision.bits = 10;
    }
    return channels;
}

std::vector<gt::Channel> from_bytes(const gt::Image& image, const gt::FrameLayer& layer,
                                    std::span<const std::uint8_t> values, const Layout& layout) {
    if (layout.half) throw Error("Layout::half is for floats, not bytes");
    if (layer.kind == gt::LayerKind::distance)
        throw Error(fmt::format("bytes cannot hold {}; give floats", layer.name));
    std::vector<gt::Channel> channels = unpack(image, layer, values, layout);
    if (layer.kind == gt::LayerKind::label) return channels;
    const bool is_normal = layer.kind == gt::LayerKind::direction;
    for (std::size_t c = 0; c < channels.size(); ++c) {
        decode_bytes(channels[c], {.precision = {gt::Precision::Kind::unorm, 8},
                                   .curve = layout.srgb && c < 3 ? gt::Transfer::srgb : gt::Transfer::linear,
                                   .scale = is_normal ? 2.0 : 1.0,
                                   .offset = is_normal ? -1.0 : 0.0});
    }
    if (is_normal) mark_sky_normals(channels);
    return channels;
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
    return with_public_errors([&] {
        return Frame(std::make_shared<Data>(Data{gt::read_capture(capture, {.keep_others = true})}));
    });
}

void Frame::write(const std::filesystem::path& exr) const {
    if (data_->image.channels.empty()) throw Error("the frame has no layer to write");
    with_public_errors([&] { gt::write_exr(exr, data_->image); });
}

int Frame::width() const { return data_->image.width; }

int Frame::height() const { return data_->image.height; }

Frame& Frame::set_layer(std::string_view name, std::span<const float> values, const Layout& layout) {
    put_channels(own_data().image, from_floats(data_->image, layer_named(name), values, layout));
    return *this;
}

Frame& Frame::set_layer(std::string_view name, std::span<const std::uint8_t> values, const Layout& layout) {
    put_channels(own_data().image, from_bytes(data_->image, layer_named(name), values, layout));
    return *this;
}

Frame& Frame::set_output(std::string_view name, int components, std::span<const float> values,
                         Layout layout) {
    if (layout.stride == 0) layout.stride = components;
    put_channels(own_data().image, from_floats(data_->image, output_named(name, components), values, layout));
    return *this;
}

Frame& Frame::set_output(std::string_view name, int components, std::span<const std::uint8_t> values,
                         Layout layout) {
    if (layout.stride == 0) layout.stride = components;
    put_channels(own_data().image, from_bytes(data_->image, output_named(name, components), values, layout));
    return *this;
}

Frame& Frame::set_device(std::string_view name) {
    Data& data = own_data();
    data.device = name;
    data.image.attributes[std::string(gt::device_attribute)] = name;
    return *this;
}

bool Frame::has_layer(std::string_view name) const { return !channels_named(data_->image, name).empty(); }

std::vector<float> Frame::layer(std::string_view name) const {
    const std::vector<const gt::Channel*> channels = channels_named(data_->image, name);
    if (channels.empty()) throw Error(fmt::format("this frame has no {} layer", layer_named(name).name));
    std::vector<float> values(data_->image.pixels() * channels.size());
    for (std::size_t c = 0; c < channels.size(); ++c) {
        const gt::Plane& plane = channels[c]->values;
        for (std::size_t i = 0; i < plane.size(); ++i) values[i * channels.size() + c] = plane[i];
    }
    return values;
}

Frame::Data& Frame::own_data() {
    if (data_.use_count() > 1) data_ = std::make_shared<Data>(*data_);
    return *data_;
}

}  // namespace groundtruth
