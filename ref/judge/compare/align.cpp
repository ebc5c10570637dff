#include "judge/compare/align.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "image/frame.hpp"
#include "image/layers.hpp"
#include "image/normal_encoding.hpp"
#include "image/transfer.hpp"

namespace gt {
namespace {

struct OwnedLayer {
    std::string name;
    std::vector<Channel> channels;
    bool by_position = false;  // Its channels' names say nothing beyond their order.
};

struct Stack {
    std::string_view label;  // "A" or "B".
    std::vector<OwnedLayer> layers;
    bool named_layers = false;

    OwnedLayer* find(std::string_view name) {
        const auto found = std::ranges::find(layers, name, &OwnedLayer::name);
        return found == layers.end() ? nullptr : &*found;
    }

    /// Null if there are several, alpha aside.
    OwnedLayer* sole_layer() {
        const auto is_content = [](const OwnedLayer& layer) { return !layer.name.ends_with("alpha"); };
        return std::ranges::count_if(layers, is_content) == 1 ? &*std::ranges::find_if(layers, is_content)
                                                              : nullptr;
    }
};

Stack stack_of(AlignSide& side, std::string_view label) {
    Stack stack{label, {}, side.named_layers};
    Channel* const first = side.image.channels.data();
    for (const ImageLayer& layer : layers_of(side.image)) {
        OwnedLayer& owned = stack.layers.emplace_back(OwnedLayer{layer.name, {}, !side.named_layers});
        for (const Channel* channel : layer.channels)
            owned.channels.push_back(std::move(first[channel - first]));
    }
    return stack;
}

std::string layer_named_by(const std::string& file_stem) {
    const std::string stem = lower_case(file_stem);
    if (stem.ends_with("normal") || stem.ends_with("normals")) return "normal";
    return std::ranges::count(built_in_layers, stem, &BuiltInLayer::name) > 0 ? stem : "";
}

/// A plain picture stands for the layer that a file's name, the user, or the other image's only layer names.
void name_plain_picture(Stack& stack, Stack& other, std::string hint, const std::vector<std::string>& only) {
    OwnedLayer* picture = stack.sole_layer();
    if (picture == nullptr || picture->name != "lit") return;
    if (only.size() == 1 && other.find(only[0]) != nullptr && !only[0].ends_with("alpha")) {
        hint = only[0];
    } else if (const OwnedLayer* sole = other.sole_layer(); sole != nullptr && sole->name != "lit") {
        if (!stack.named_layers || sole->name == hint) hint = sole->name;
    } else if (sole == nullptr && other.find(hint) == nullptr) {
        return;
    }
    if (hint.empty() || hint == "lit" || stack.find(hint) != nullptr) return;
    picture->name = hint;
    picture->by_position = true;
    for (std::size_t c = 0; c < picture->channels.size(); ++c) {
        Channel& channel = picture->channels[c];
        channel.name = picture->channels.size() == 1
                           ? hint
                           : fmt::format("{}.{}", hint,
                                         hint == "normal" && c < 3 ? std::string(1, "XYZ"[c]) : channel.name);
        if (hint != "albedo") channel.transfer = Transfer::linear;  // Data, whatever the format's custom.
    }
}

Channel constant_like(const Channel& model, float value) {
    return {model.name, Plane(model.values.size(), value), model.precision, model.transfer};
}

void add_opaque_alpha(Stack& stack, const Stack& other) {
    for (const OwnedLayer& layer : other.layers) {
        const std::string& channel = layer.channels[0].name;
        if ((channel == "A" || channel.ends_with(".A")) && stack.find(layer.name) == nullptr) {
            stack.layers.push_back({layer.name, {constant_like(layer.channels[0], 1)}});
        }
    }
}

/// Grey stands for three equal channels, and a two-channel texture has no blue.
void widen(OwnedLayer& layer, const OwnedLayer& other) {
    if (other.channels.size() != 3 || !(layer.by_position || layer.channels[0].name == "Y")) return;
    if (layer.channels.size() == 1) layer.channels.resize(3, Channel(layer.channels[0]));
    if (layer.channels.size() == 2) layer.channels.push_back(constant_like(layer.channels[0], 0));
    for (std::size_t c = 0; c < 3; ++c) layer.channels[c].name = other.channels[c].name;
}

AlignedLayer match_channels(OwnedLayer& a, OwnedLayer& b, std::vector<std::string>& mismatches) {
    widen(a, b);
    widen(b, a);
    if (a.channels.size() == b.channels.size() && (a.by_position || b.by_position)) {
        for (std::size_t c = 0; c < a.channels.size(); ++c) {
            (b.by_position ? b : a).channels[c].name = std::string((b.by_position ? a : b).channels[c].name);
        }
    }
    AlignedLayer layer{a.name, {}, {}};
    for (Channel& channel : a.channels) {
        const auto twin = std::ranges::find(b.channels, channel.name, &Channel::name);
        if (twin == b.channels.end()) {
            mismatches.push_back(fmt::format("only A has the channel {}", channel.name));
            continue;
        }
        layer.a.push_back(std::move(channel));
        layer.b.push_back(std::move(*twin));
        b.channels.erase(twin);
    }
    for (const Channel& channel : b.channels)
        mismatches.push_back(fmt::format("only B has the channel {}", channel.name));
    return layer;
}

bool holds_floats(const std::vector<Channel>& channels) {
    return channels[0].precision.kind == Precision::Kind::floating;
}

bool holds_biased_normals(const std::vector<Channel>& channels) {
    if (channels[0].precision.kind == Precision::Kind::unorm) return true;
    const auto encoding = test_unit_length({"", {channels.data(), &channels[1], &channels[2]}}).encoding;
    return encoding && encoding->offset != 0;
}

/// Signed normals are set against an integer image's as (n + 1) / 2, which is all that it can hold.
void align_normals(AlignedLayer& layer, std::vector<std::string>& notes) {
    layer.normals = true;
    const bool a_biased = holds_biased_normals(layer.a);
    const bool b_biased = holds_biased_normals(layer.b);
    layer.centre = a_biased ? 0.5F : 0;
    if (a_biased == b_biased || (a_biased ? layer.a : layer.b)[0].precision.kind != Precision::Kind::unorm)
        return;
    layer.centre = 0.5F;
    for (Channel& channel : a_biased ? layer.b : layer.a) {
        for (float& value : channel.values) value = (value + 1) / 2;
    }
    notes.push_back(
        fmt::format("{}: {}'s signed normals are compared as (n + 1) / 2", layer.name, a_biased ? "B" : "A"));
}

/// A float image matches the integer one that was saved from it: clamped, and rounded to within 0.6 of a
/// step (D3D11.3 3.2.3.6). Fewer than 8 bits are a way of packing, and earn no more room.
void allow_for_rounding(AlignedLayer& layer, std::vector<std::string>& notes) {
    std::vector<Channel>& floats = holds_floats(layer.a) ? layer.a : layer.b;
    Precision whole = (holds_floats(layer.a) ? layer.b : layer.a)[0].precision;
    whole.bits = std::max(whole.bits, 8);
    layer.rounding = 0.6 * step_at(whole, 0) + step_at(floats[0].precision, 0.5);
    const float lowest = whole.kind == Precision::Kind::unorm ? 0 : -1;
    std::size_t clamped = 0;
    for (Channel& channel : floats) {
        for (float& value : channel.values) {
            if (!std::isfinite(value) || (value >= lowest && value <= 1)) continue;
            value = std::clamp(value, lowest, 1.0F);
            ++clamped;
        }
    }
    if (clamped > 0) {
        notes.push_back(
            fmt::format("{}: {} values of {} are clamped to [{}, 1], since the other file can hold no more",
                        layer.name, clamped, holds_floats(layer.a) ? "A" : "B", lowest));
    }
}

void align_units(AlignedLayer& layer, std::vector<std::string>& notes) {
    if (layer.a.size() == 3 && lower_case(layer.name).find("normal") != std::string::npos)
        align_normals(layer, notes);
    if (holds_floats(layer.a) != holds_floats(layer.b)) allow_for_rounding(layer, notes);
    if (layer.a[0].transfer == layer.b[0].transfer) return;
    notes.push_back(fmt::format("{}: {} is given the sRGB curve, and errors are in sRGB values", layer.name,
                                layer.a[0].transfer == Transfer::linear ? "A" : "B"));
    for (Channel& channel : layer.a) make_srgb(channel);
    for (Channel& channel : layer.b) make_srgb(channel);
}

}  // namespace

Alignment align_images(AlignSide a, AlignSide b, const std::vector<std::string>& only) {
    Stack in_a = stack_of(a, "A");
    Stack in_b = stack_of(b, "B");
    std::string hint = layer_named_by(a.file_stem);
    if (hint.empty()) hint = layer_named_by(b.file_stem);
    name_plain_picture(in_a, in_b, hint, only);
    name_plain_picture(in_b, in_a, hint, only);
    add_opaque_alpha(in_a, in_b);
    add_opaque_alpha(in_b, in_a);

    Alignment out;
    std::string not_asked;
    const auto keep_shared = [&](Stack& stack, Stack& other) {
        std::string unmatched;
        for (const OwnedLayer& layer : stack.layers) {
            const bool wanted = only.empty() || std::ranges::count(only, layer.name) > 0;
            const bool shared = other.find(layer.name) != nullptr;
            if (!wanted && (&stack == &in_a || !shared)) not_asked += ", " + layer.name;
            if (wanted && !shared) unmatched += ", " + layer.name;
        }
        if (unmatched.empty()) return;
        if (stack.named_layers && !other.named_layers && only.empty()) {
            out.notes.push_back(fmt::format("left out, since {}'s format cannot hold them: {}", other.label,
                                            unmatched.substr(2)));
        } else {
            out.mismatches.push_back(fmt::format("only {} has {}", stack.label, unmatched.substr(2)));
        }
    };
    keep_shared(in_a, in_b);
    keep_shared(in_b, in_a);
    if (!not_asked.empty()) out.notes.push_back("left out, as not asked for: " + not_asked.substr(2));
    for (const std::string& name : only) {
        if (in_a.find(name) == nullptr && in_b.find(name) == nullptr)
            out.mismatches.push_back("neither image has the layer " + name);
    }

    for (OwnedLayer& layer : in_a.layers) {
        OwnedLayer* twin = in_b.find(layer.name);
        if (twin == nullptr || !(only.empty() || std::ranges::count(only, layer.name) > 0)) continue;
        AlignedLayer aligned = match_channels(layer, *twin, out.mismatches);
        if (aligned.a.empty()) continue;
        align_units(aligned, out.notes);
        out.layers.push_back(std::move(aligned));
    }
    const auto is_alpha = [](const AlignedLayer& layer) { return layer.name.ends_with("alpha"); };
    // As a shader comes to them, so that the first to differ is nearest the cause.
    std::ranges::stable_sort(out.layers, {}, [&](const AlignedLayer& layer) {
        return std::pair(is_alpha(layer),
                         std::ranges::find(built_in_layers, layer.name, &BuiltInLayer::name));
    });
    const bool alpha_alone = std::ranges::all_of(out.layers, is_alpha) &&
                             out.layers.size() < std::max(in_a.layers.size(), in_b.layers.size());
    if (alpha_alone && only.empty() && out.mismatches.empty())
        out.mismatches.emplace_back("the images have no layer in common; choose one with --layer");
    return out;
}

}  // namespace gt
