#include "judge/misread_capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "image/transfer.hpp"
#include "render/render.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

/// Bits of one layer's misreading.
enum Difference : unsigned { other_curve = 1, rounded_down = 2, painted_sky = 4, half_target = 8 };
constexpr std::array<unsigned, 16> fewest_first{0, 1, 8, 2, 4, 9, 3, 10, 5, 12, 6, 11, 13, 7, 14, 15};

constexpr Precision half_float{.bits = 10};

bool is_half(double value) { return std::fmod(value, step_at(half_float, value)) == 0; }

/// Up to 500 that fail, and as many from all over.
std::vector<Pixel> telling_pixels(const Image& capture, const Judgement& judgement) {
    constexpr std::size_t wanted = 500;
    const std::size_t failing_stride = judgement.verdict.outside / wanted + 1;
    const std::size_t stride = capture.pixels() / wanted + 1;
    std::vector<Pixel> pixels;
    for (std::size_t i = 0, failing = 0; i < capture.pixels(); ++i) {
        const bool fails = std::ranges::any_of(
            judgement.outside, [&](const PixelMask& mask) { return !mask.empty() && mask[i] != 0; });
        if ((fails && failing++ % failing_stride == 0) || i % stride == 0)
            pixels.push_back({static_cast<int>(i % capture.width), static_cast<int>(i / capture.width)});
    }
    return pixels;
}

Encoding file_encoding(const Channel& channel) {
    return channel.history.empty() ? Encoding{channel.precision} : channel.history[0];
}

Transfer opposite_curve(const Channel& channel) {
    return file_encoding(channel).curve == Transfer::linear ? Transfer::srgb : Transfer::linear;
}

bool fits_reread(const FrameLayer& layer, const Image& capture, std::span<const Pixel> pixels,
                 const Bounds& bounds, bool flipped, unsigned differences) {
    const Plane& least_object = bounds.low.find("object")->values;
    for (std::size_t c = 0; c < layer.channels.size(); ++c) {
        const Channel* channel = capture.find(layer.channels[c]);
        if (channel == nullptr) continue;
        const Encoding assumed = file_encoding(*channel);
        Channel one{.values = {0.0F}, .history = channel->history};
        if (one.history.empty()) one.history = {assumed};
        if ((differences & other_curve) != 0 && c < 3) one.history[0].curve = opposite_curve(*channel);
        if ((differences & half_target) != 0) one.history.push_back({half_float});
        const bool must_be_halves =
            (differences & half_target) != 0 && assumed.precision.bits == Precision{}.bits;
        const bool integers = assumed.precision.kind == Precision::Kind::unorm;
        const double lost =
            (differences & rounded_down) != 0 && integers ? step_at(assumed.precision, 0) / 2 : 0;
        const Plane& low = bounds.low.find(channel->name)->values;
        const Plane& high = bounds.high.find(channel->name)->values;
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            if ((differences & painted_sky) != 0 && least_object[i] <= sky_object) continue;
            const float value = channel->values[capture.index(
                pixels[i].x, flipped ? capture.height - 1 - pixels[i].y : pixels[i].y)];
            if (must_be_halves && !is_half(value)) return false;
            if (value >= low[i] && value <= high[i] && (differences & other_curve) == 0) continue;
            one.values[0] =
                static_cast<float>(decode_value(one.history[0], encode_value(assumed, value) + lost));
            if (excess(one, 0, {low[i], high[i]}) > 0) return false;
        }
    }
    return true;
}

struct MisreadingWords {
    std::vector<std::string> symptoms;
    std::vector<std::string> table;  // Lines of a layer table.
    bool sky = false;

    void add(const FrameLayer& layer, const Channel& first, unsigned differences) {
        std::vector<std::string> keys;
        if ((differences & other_curve) != 0) {
            const std::string_view curve = transfer_name(opposite_curve(first));
            symptoms.push_back(fmt::format("{}'s curve is {}", layer.name, curve));
            keys.push_back(fmt::format("curve = \"{}\"", curve));
        }
        if ((differences & rounded_down) != 0) {
            symptoms.push_back(layer.name + " was rounded down, as in Godot's PNGs");
            keys.emplace_back("rounding = \"down\"");
        }
        if ((differences & half_target) != 0) {
            symptoms.push_back(layer.name + " passed through a half-float target");
            keys.emplace_back("gbuffer = \"half\"");
        }
        if (!keys.empty()) table.push_back(fmt::format("{} = {{ {} }}", layer.name, fmt::join(keys, ", ")));
        if ((differences & painted_sky) != 0 && !std::exchange(sky, true))
            symptoms.emplace_back("its sky has another colour");
    }
};

}  // namespace

std::optional<Misreading> find_misreading(const Scene& scene, const Image& reference, const Image& capture,
                                          const Judgement& judgement, const Tolerances& tolerances,
                                          bool simd) {
    if (judgement.verdict.outside == 0) return std::nullopt;
    // A capture as we wrote it needs no guessing.
    if (capture.attributes.contains(std::string(device_attribute)) &&
        !is_half(judgement.verdict.worst.at(0).captured))
        return std::nullopt;
    const std::vector<Pixel> pixels = telling_pixels(capture, judgement);
    const Bounds bounds =
        render_bounds(scene, tolerances, {.simd = simd, .pixels = pixels, .weights = holds_weights(capture)});
    const std::vector<FrameLayer> layers = judged_layers(scene, reference, capture);
    for (const bool flipped : {false, true}) {
        MisreadingWords words;
        if (flipped) words = {{"it is upside down"}, {"flip_vertically = true"}};
        const bool all_fit = std::ranges::all_of(layers, [&](const FrameLayer& layer) {
            for (const unsigned differences : fewest_first) {
                if (layer.kind != LayerKind::colour && (differences & other_curve) != 0) continue;
                if (!fits_reread(layer, capture, pixels, bounds, flipped, differences)) continue;
                const auto held = std::ranges::find_if(
                    layer.channels, [&](const auto& name) { return capture.find(name) != nullptr; });
                words.add(layer, *capture.find(*held), differences);
                return true;
            }
            return false;
        });
        if (!all_fit || words.symptoms.empty()) continue;
        std::vector<std::string> fixes;
        if (!words.table.empty())
            fixes.push_back(
                fmt::format("put {} in a layer table (--layers FILE)", fmt::join(words.table, " and ")));
        if (words.sky) fixes.emplace_back("draw the sky as 0, or capture depth too");
        return Misreading{fmt::format("the capture is inside its bounds at all {} sampled pixels if {}",
                                      grouped(std::ssize(pixels)), fmt::join(words.symptoms, ", and ")),
                          fmt::to_string(fmt::join(fixes, ", and "))};
    }
    return std::nullopt;
}

}  // namespace gt
