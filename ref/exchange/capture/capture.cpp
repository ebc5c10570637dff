#include "exchange/capture/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "exchange/capture/capture_files.hpp"
#include "exchange/capture/decode_layer.hpp"
#include "exchange/capture/header_camera.hpp"
#include "exchange/capture/layer_names.hpp"
#include "exchange/capture/stored_targets.hpp"
#include "image/layers.hpp"
#include "image/true_range.hpp"
#include "scene/api_rules.hpp"
#include "scene/draw.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t most = 20;
    if (names.size() <= most) return fmt::to_string(fmt::join(names, ", "));
    return fmt::format("{} and {} more", fmt::join(names.begin(), names.begin() + most, ", "),
                       names.size() - most);
}

/// Files and layers, other than those in `used`.
std::vector<std::string> other_names(const Sources& sources, const std::vector<Source*>& used = {}) {
    std::vector<std::string> names;
    for (const Source& source : sources.list) {
        if (std::ranges::count(used, &source) == 0) names.push_back(source.label());
    }
    names.insert(names.end(), sources.unread.begin(), sources.unread.end());
    return names;
}

/// Null if the capture lacks the layer.
Source* find_source(Sources& sources, const LayerTable& table, std::string_view layer,
                    const std::string& place) {
    const LayerRule& rule = table.rule(layer);
    std::vector<Source*> found;
    for (Source& source : sources.list) {
        const LayerGuess guess = guess_layer(source.name, table.layout);
        // Nothing but their channels' names says which weights a file holds.
        const bool numbered = table.layout.find(layer)->channels[0].ends_with(".0");
        const bool guessed = guess.layer == layer && !guess.unknown_unit && (source.in_frame || !numbered);
        if (rule.from.empty() ? guessed : is_named(source.name, rule.from)) found.push_back(&source);
    }
    if (found.size() > 1) {
        throw InputError(
            fmt::format("{}: both {} and {} could be the {} layer; keep one capture to a folder, or choose "
                        "with `from` in a layer table",
                        place, found[0]->label(), found[1]->label(), layer));
    }
    if (found.empty() && !rule.from.empty()) {
        throw InputError(fmt::format("{}: {} comes from \"{}\", but {} has only {}", table.file, layer,
                                     rule.from, place, listed(other_names(sources))));
    }
    return found.empty() ? nullptr : found[0];
}

/// A frame's sky is 0 in every layer but the lit colour, where an engine's depth is as far as it can say.
void clear_sky(Capture& capture, double sky_depth) {
    Image& image = capture.image;
    const Channel* depth = image.find("depth");
    if (depth == nullptr) return;
    const std::array normal{image.find("normal.X"), image.find("normal.Y"), image.find("normal.Z")};
    const auto has_normal = [&](std::size_t i) {
        return normal[0] != nullptr &&
               std::abs(std::hypot(normal[0]->values[i], normal[1]->values[i], normal[2]->values[i]) - 1) <
                   0.1;
    };
    std::size_t count = 0;
    for (std::size_t i = 0; i < image.pixels(); ++i) {
        // A half ends at 65504, which far ground can reach too.
        if (!(depth->values[i] >= sky_depth || (std::isinf(true_range(*depth, i).high) && !has_normal(i))))
            continue;
        ++count;
        for (Channel& channel : image.channels) {
            if (channel.name.size() > 1) channel.values[i] = 0;
        }
    }
    if (count > 0)
        capture.assumptions.push_back(fmt::format("{} pixels at the far end of depth are sky", count));
}

/// Takes, as they are stored, the layers that could be a shader's outputs.
void keep_other_layers(Sources& sources, const FrameLayout& layout, std::vector<Source*>& used,
                       Image& image) {
    for (Source& source : sources.list) {
        const auto is_output = [&](const Channel& channel) {
            return channel.name.size() == source.name.size() + 2 && channel.name.starts_with(source.name) &&
                   std::string_view("RGBA").find(channel.name.back()) != std::string_view::npos;
        };
        if (std::ranges::count(used, &source) > 0 || !guess_layer(source.name, layout).layer.empty() ||
            !std::ranges::all_of(source.channels, is_output))
            continue;
        std::ranges::move(source.channels, std::back_inserter(image.channels));
        used.push_back(&source);
    }
}

/// An imported draw's output is in the frame's own channels, and its header says how each was rounded.
bool take_stored_targets(Sources& sources, const FrameLayout& layout, Image& image) {
    for (Source& source : sources.list) {
        for (Channel& channel : source.channels) {
            if (std::ranges::count(layout.channels(), channel.name) > 0 && recall_storage(image, channel))
                image.channels.push_back(std::move(channel));
        }
    }
    return !image.channels.empty();
}

/// Only under their own names, since the alpha of an engine's picture of a layer may mean anything.
void take_spare_channels(Sources& sources, const FrameLayout& layout, const LayerTable& table, Image& image) {
    for (Source& source : sources.list) {
        const auto spare = std::ranges::stable_partition(source.channels, [&](const Channel& channel) {
            return !is_spare_channel(channel.name) ||
                   std::ranges::count(layout.channels(), channel.name) == 0 ||
                   table.rules.contains(source.name) || table.rules.contains(layer_of(channel.name));
        });
        std::ranges::move(spare, std::back_inserter(image.channels));
        source.channels.erase(spare.begin(), spare.end());
    }
    std::erase_if(sources.list, [](const Source& source) { return source.channels.empty(); });
}

void flip_rows(Image& image) {
    for (Channel& channel : image.channels) {
        const auto row = [&](int y) { return channel.values.data() + image.index(0, y); };
        for (int y = 0; y < image.height / 2; ++y)
            std::swap_ranges(row(y), row(y + 1), row(image.height - 1 - y));
    }
}

/// The game writes no sRGB curve, so its screenshots hold the shader's own values.
bool is_the_games(const Scene& scene) {
    return scene.space == Space::faf && std::ranges::any_of(user_passes(scene), [](const ShaderPass* pass) {
               return rules_of(pass->pixel->api).screen_is_linear && !pass->state.srgb_write;
           });
}

}  // namespace

Capture read_capture(const std::filesystem::path& path, const ReadCaptureOptions& options) {
    const std::string place = to_utf8(path);
    const auto table_file = options.layer_table.empty() ? nearby_layer_table(path) : options.layer_table;
    const FrameLayout layout = options.scene != nullptr ? frame_layout(*options.scene, true)
                               : options.keep_others    ? widest_built_in_layout()
                                                        : built_in_layout();
    const std::vector<FrameLayer>& layers = layout.layers();
    LayerTable table = table_file.empty() ? LayerTable{layout} : read_layer_table(table_file, layout);
    Sources sources = read_sources(capture_files(path), table);

    Capture capture{.image = {sources.width, sources.height, {}, sources.attributes}};
    std::vector<std::string>& assumptions = capture.assumptions;
    if (const auto device = sources.attributes.find(std::string(device_attribute));
        device != sources.attributes.end()) {
        capture.device = device->second;
        if (options.layer_table.empty())
            table = {layout};  // It is ours, and a table that lies beside it is for others.
    }
    if (take_stored_targets(sources, layout, capture.image)) return capture;
    const CaptureOrigin origin = origin_of(sources, layout);
    if (origin == CaptureOrigin::other) take_spare_channels(sources, layout, table, capture.image);
    // A layer that the user leaves out is no missing output of a frame of ours.
    if (std::ranges::any_of(table.rules, [](const auto& rule) { return rule.second.skip; }))
        capture.image.attributes.erase(std::string(device_attribute));
    capture.from_engine = table.engine.value_or(origin != CaptureOrigin::other);
    if (origin != CaptureOrigin::other) {
        assumptions.push_back(fmt::format("{} is read as Unreal's {}", place,
                                          origin == CaptureOrigin::high_res_shot
                                              ? "HighResShot buffer dump"
                                              : "Movie Render Queue output"));
    }
    if (!table.file.empty()) assumptions.push_back("layers are mapped by " + table.file);

    const bool without_lit = capture.from_engine && !table.rules.contains("lit");
    std::vector<Source*> used;
    for (const FrameLayer& layer : layers) {
        const bool skip = table.rule(layer.name).skip || (layer.name == "lit" && without_lit);
        used.push_back(skip ? nullptr : find_source(sources, table, layer.name, place));
    }
    std::vector<std::string> narrower;
    for (std::size_t i = 0; i < used.size(); ++i) {
        if (used[i] == nullptr) continue;
        // One G-buffer target can serve several layers. Only the channels move; the names are needed below.
        const bool needed_again =
            std::find(&used[i] + 1, used.data() + used.size(), used[i]) != used.data() + used.size();
        Source source{used[i]->name, used[i]->file,
                      needed_again ? std::vector(used[i]->channels) : std::move(used[i]->channels),
                      used[i]->in_frame};
        for (Channel& channel : source.channels) {
            if (options.scene != nullptr && is_the_games(*options.scene)) channel.transfer = Transfer::linear;
        }
        DecodedLayer layer = decode_layer(layers[i], std::move(source), table.rule(layers[i].name), origin);
        std::ranges::move(layer.channels, std::back_inserter(capture.image.channels));
        if (!layer.assumption.empty()) assumptions.push_back(std::move(layer.assumption));
        capture.gamma_encoded_normals = capture.gamma_encoded_normals || layer.curved_normals;
        if (!layer.narrower_target.empty())
            narrower.push_back(
                fmt::format("{} = {{ gbuffer = \"{}\" }}", layers[i].name, layer.narrower_target));
    }
    if (!narrower.empty()) {
        assumptions.push_back(
            fmt::format("the values all fit a narrower format than the file's. If they passed through such a "
                        "target, its rounding "
                        "is not allowed for until a layer table (--layers FILE) has {}",
                        fmt::join(narrower, " and ")));
    }

    if (options.keep_others) keep_other_layers(sources, layout, used, capture.image);

    constexpr std::string_view lit_note =
        "an engine's lit colour is not judged, since its lighting is not ours; `lit = true` in a layer table "
        "judges it";
    if (capture.image.channels.empty()) {
        throw InputError(fmt::format(
            "{}: no layer to judge among {}; name images as the layers {}, or map them in a layers.toml{}{}",
            place, listed(other_names(sources)), layout.names(), without_lit ? "; " : "",
            without_lit ? lit_note : ""));
    }
    if (without_lit) assumptions.emplace_back(lit_note);
    if (capture.image.find("depth") == nullptr && std::ranges::any_of(sources.list, [&](const Source& s) {
            return guess_layer(s.name, layout).unknown_unit;
        })) {
        assumptions.emplace_back(
            "SceneDepth is not judged, since its unit is not documented; give `from` and `scale` for depth "
            "in a layer table");
    }
    if (const auto others = other_names(sources, used); !others.empty())
        assumptions.push_back("left out: " + listed(others));
    std::ranges::move(sources.notes, std::back_inserter(assumptions));

    if (capture.from_engine) clear_sky(capture, table.sky_depth);
    if (table.flip_vertically) flip_rows(capture.image);
    capture.camera = header_camera(sources, assumptions);
    return capture;
}

}  // namespace gt
