#include "exchange/capture/decode_layer.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "exchange/capture/clipped_normals.hpp"
#include "exchange/capture/target_format.hpp"
#include "image/normal_encoding.hpp"
#include "image/transfer.hpp"

namespace gt {
namespace {

bool is_unorm(Precision precision) { return precision.kind == Precision::Kind::unorm; }

Channel* channel_lettered(Source& source, char letter) {
    const auto found = std::ranges::find(
        source.channels, lower_case({&letter, 1}),
        [](const Channel& channel) { return lower_case(channel.name.substr(channel.name.rfind('.') + 1)); });
    return found == source.channels.end() ? nullptr : &*found;
}

/// A file need not have a fourth channel, nor every weight.
std::vector<Channel*> usual_channels(const FrameLayer& layer, Source& source) {
    const std::size_t count = layer.channels.size();
    std::vector<Channel*> found;
    if (source.in_frame && count > 4) {
        for (Channel& channel : source.channels) found.push_back(&channel);
        return found;
    }
    for (const std::string_view letters : {"RGBA", "XYZW"}) {
        found.clear();
        for (const char letter : letters.substr(0, count)) found.push_back(channel_lettered(source, letter));
        if (count == 4 && found.back() == nullptr) found.pop_back();
        if (std::ranges::count(found, nullptr) == 0) return found;
    }
    Channel* only = source.channels.data();
    const bool one_value = source.channels.size() == (channel_lettered(source, 'A') != nullptr ? 2 : 1);
    if (one_value && only == channel_lettered(source, 'A')) ++only;
    if (one_value && count == 1) return {only};
    if (one_value && only->name == "Y" && layer.is_rgb()) return {only, only, only};
    throw InputError(fmt::format("{}: {} needs {}", source.label(), layer.name,
                                 count == 1   ? "one channel; choose it with `channels` in a layer table"
                                 : count == 2 ? "the channels R and G, or X and Y"
                                              : "the channels R, G and B, or X, Y and Z"));
}

std::vector<Channel> take_channels(const FrameLayer& layer, Source& source, const LayerRule& rule) {
    std::vector<Channel*> picked =
        rule.channels.empty() ? usual_channels(layer, source) : std::vector<Channel*>{};
    for (const ChannelPick& pick : rule.channels) {
        picked.push_back(channel_lettered(source, pick.letter));
        if (picked.back() == nullptr) {
            throw InputError(fmt::format("{}: it has no channel {}, which the layer table gives for {}",
                                         source.label(), pick.letter, layer.name));
        }
    }
    std::vector<Channel> channels;
    for (auto pick = picked.begin(); pick != picked.end(); ++pick) {
        const bool needed_again = std::find(pick + 1, picked.end(), *pick) != picked.end();
        channels.push_back(needed_again ? Channel(**pick) : std::move(**pick));
    }
    return channels;
}

struct Reading {
    Encoding encoding;
    std::string reason;
};

Reading read_as_normals(const Source& source, const std::vector<Channel>& channels) {
    const UnitLengthTest test = test_unit_length({"normal", {channels.data(), &channels[1], &channels[2]}});
    const Precision precision = channels[0].precision;
    if (const std::string loss = clipped_normals(channels, test.encoding.has_value()); !loss.empty()) {
        throw InputError(fmt::format("{}: {}. `normal = false` in a layer table judges the other layers",
                                     source.label(), loss));
    }
    if (!test.encoding) {
        return {is_unorm(precision) ? Encoding{precision, Transfer::linear, 2, -1} : Encoding{precision},
                "assumed: no encoding gives unit vectors"};
    }
    const bool lost_signs = is_unorm(precision) && test.encoding->offset == 0;
    return {*test.encoding,
            fmt::format("found by the unit-length test, median error {:.4f}{}", test.length_error,
                        lost_signs ? "; the file cannot hold a sign, so save (n + 1) / 2" : "")};
}

Reading usual_reading(const FrameLayer& layer, const Source& source, const std::vector<Channel>& channels,
                      const LayerRule& rule, CaptureOrigin origin) {
    const Precision precision = channels[0].precision;
    const bool stated = rule.curve || rule.scale || rule.offset;
    Reading reading{{precision}, stated ? "from the layer table" : "assumed"};
    Encoding& encoding = reading.encoding;
    if (layer.kind == LayerKind::direction) {
        if (!stated && !source.in_frame) return read_as_normals(source, channels);
        if (is_unorm(precision) || rule.curve.value_or(Transfer::linear) != Transfer::linear) {
            encoding = {precision, Transfer::linear, 2, -1};
        }
    } else if (layer.is_rgb() || origin == CaptureOrigin::movie_render_queue) {
        // Movie Render Queue puts the sRGB curve on every pass that it saves as PNG, JPEG or BMP.
        if (channels[0].transfer == Transfer::srgb) encoding.curve = Transfer::srgb;
    }
    if (layer.kind == LayerKind::label && is_unorm(precision)) encoding.scale = 1 / step_at(precision, 0);
    if (layer.kind == LayerKind::distance && is_unorm(precision) && !rule.scale) {
        throw InputError(
            fmt::format("{}: an integer image does not say what {} its values stand for; save it as EXR, "
                        "or give `scale` and `offset` in a layer table",
                        source.label(), layer.name));
    }
    encoding = {precision, rule.curve.value_or(encoding.curve), rule.scale.value_or(encoding.scale),
                rule.offset.value_or(encoding.offset)};
    return reading;
}

std::string describe_encoding(const Encoding& encoding) {
    constexpr std::array<std::string_view, 4> curves{"linear", "sRGB", "gamma 2.2", "wrongly sRGB-decoded"};
    const int bits = encoding.precision.bits;
    std::string text = encoding.precision.kind != Precision::Kind::floating ? fmt::format("{}-bit", bits)
                       : bits == 23                                         ? "float"
                       : bits == 10                                         ? "half"
                                    : fmt::format("{}-bit-mantissa", bits);
    text += fmt::format(" {}", curves.at(static_cast<std::size_t>(encoding.curve)));
    if (encoding.scale == 2 && encoding.offset == -1) return text + " (n + 1) / 2";
    if (encoding.scale != 1) text += fmt::format(", times {:g}", encoding.scale);
    if (encoding.offset != 0) text += fmt::format(", plus {:g}", encoding.offset);
    return text;
}

/// A cleared target is black, which as (n + 1) / 2 would be (-1, -1, -1). No normal is that; it is the sky.
void decode_values(std::vector<Channel>& channels, bool black_is_sky, double lost) {
    tbb::parallel_for(std::size_t{0}, channels[0].values.size(), [&](std::size_t i) {
        if (black_is_sky && std::ranges::all_of(channels, [&](const Channel& c) { return c.values[i] == 0; }))
            return;
        for (Channel& channel : channels) {
            channel.values[i] =
                static_cast<float>(decode_value(channel.history[0], channel.values[i] + lost));
        }
    });
}

}  // namespace

DecodedLayer decode_layer(const FrameLayer& layer, Source source, const LayerRule& rule,
                          CaptureOrigin origin) {
    DecodedLayer out{take_channels(layer, source, rule), {}};
    const Reading reading = usual_reading(layer, source, out.channels, rule, origin);
    const Encoding& found = reading.encoding;
    const bool direction = layer.kind == LayerKind::direction;
    const auto target = [&](std::size_t channel) {
        if (rule.gbuffer) return std::optional(target_encoding(*rule.gbuffer, channel, direction));
        return origin == CaptureOrigin::other ? std::nullopt : unreal_gbuffer(layer.name);
    };
    const auto gbuffer = target(0);
    // The middle of what a code stands for, if it was rounded down.
    const double lost = rule.rounded_down && is_unorm(found.precision) && layer.kind != LayerKind::label
                            ? step_at(found.precision, 0) / 2
                            : 0;
    const bool as_stored = found.curve == Transfer::linear && found.scale == 1 && found.offset == 0 &&
                           rule.channels.empty() && !gbuffer && lost == 0;
    const bool source_names_hold = source.in_frame && layer.channels.size() > 4;
    std::string picks;
    for (std::size_t c = 0; c < out.channels.size(); ++c) {
        Channel& channel = out.channels[c];
        if (!source_names_hold) channel.name = layer.channels[c];
        channel.transfer = Transfer::linear;
        if (as_stored) continue;
        const double sign = !rule.channels.empty() && rule.channels[c].negated ? -1 : 1;
        if (!rule.channels.empty())
            picks += fmt::format("{}{}{}", c == 0 ? ", channels " : " ", sign < 0 ? "-" : "",
                                 rule.channels[c].letter);
        const auto curve = c == 3 && layer.is_rgb() ? Transfer::linear : found.curve;  // Alpha has none.
        channel.history.push_back({channel.precision, curve, sign * found.scale, sign * found.offset});
        if (const auto passed = target(c)) channel.history.push_back(*passed);
    }
    if (!as_stored) decode_values(out.channels, direction, lost);
    if (!gbuffer && layer.kind != LayerKind::label)
        out.narrower_target = narrower_target(out.channels, direction);
    if (layer.kind == LayerKind::label && is_unorm(found.precision)) {
        for (float& value : out.channels[0].values) value = std::round(value);
    }

    out.curved_normals = direction && found.curve != Transfer::linear;
    const bool frame_colour = source.name == "lit" && found.precision.kind == Precision::Kind::floating;
    if (!as_stored || !(source.in_frame || frame_colour)) {
        out.assumption = fmt::format("{} is {}{}: {} ({})", layer.name, source.label(), picks,
                                     describe_encoding(found), reading.reason);
        if (gbuffer) {
            out.assumption += fmt::format(", after a G-buffer that is {}{}", describe_encoding(*gbuffer),
                                          rule.gbuffer ? "" : " (assumed)");
        }
    }
    return out;
}

}  // namespace gt
