#include "load/scene/read_texture.hpp"

#include <fmt/core.h>

#include <functional>
#include <set>

#include "core/error.hpp"
#include "image/texels/texel_layout.hpp"
#include "load/generate/bake.hpp"
#include "load/generate/generate_pattern.hpp"

namespace gt {
namespace {

TexturePtr read_constant(const Setting& setting, Slot slot) {
    const std::vector<double> v = setting.numbers(1, 4);
    if (v.size() == 2) setting.refuse("one number, [r, g, b] or [r, g, b, a]");
    // Mask 0's alpha is a layer like its other channels. Mask 1's is the roughness multiplier.
    double alpha = slot == Slot::mask1 ? 0.5 : 1;
    if (slot == Slot::mask0) alpha = v.size() == 1 ? v[0] : 0;
    if (v.size() == 1) return constant_texture({v[0], v[0], v[0], alpha});
    return constant_texture({v[0], v[1], v[2], v.size() == 4 ? v[3] : alpha});
}

Texels block_compressed(const Texels& texels, TexelFormat format) {
    return make_texels(format, texels.levels[0].width, texels.levels[0].height, [&](int x, int y) {
        Texel value = texel_at(texels, 0, x, y);
        if (format == TexelFormat::bc1) value[3] = 1;
        return value;
    });
}

TexturePtr generated_texture(const Setting& setting, std::string_view part, Texels texels, bool srgb) {
    const int compress = setting["compress"].choice({"none", "bc1", "bc2", "bc3", "bc4", "bc5"}, 0);
    if (compress > 0) {
        texels = block_compressed(texels, TexelFormat{static_cast<int>(TexelFormat::bc1) + compress - 1});
    }
    return make_texture(fmt::format("generated {} {}", setting["generate"].text(), part), std::move(texels),
                        srgb);
}

/// Grey, from one channel.
TexturePtr spread_channel(const TextureChannel& source) {
    TexturePtr grey = constant_texture({0, 0, 0, 1});
    for (int c = 0; c < 3; ++c) grey = with_channel(grey, c, source);
    return grey;
}

/// Equal generators are made once, so `seen` holds the spellings that are already counted.
void count_generated(const Setting& setting, std::set<std::string>& seen, std::int64_t& texels) {
    if (!setting["generate"]) {
        for (const Setting& inner : setting.children()) {
            const bool geometry = inner.key() == "terrain.heightmap" || inner.key().ends_with(".file");
            if (!geometry) count_generated(inner, seen, texels);
        }
    } else if (seen.insert(setting.spelling()).second) {
        const std::int64_t side = generated_side(setting);
        texels += side * side;
        if (texels > limits::generated_texels) {
            setting.fail(fmt::format("takes the scene past {} generated texels", limits::generated_texels));
        }
    }
}

}  // namespace

void check_generated_texels(const Setting& root) {
    std::set<std::string> seen;
    std::int64_t texels = 0;
    count_generated(root, seen, texels);
}

template <class Read>
auto TextureReader::with_file(const Setting& setting, TextureReading reading, const Read& read) {
    const bool table = setting.is(DocumentNode::Kind::table);
    if (table) setting.allow({"file", "generate", "channel", "srgb", "width"});
    const auto file = assets_.locate(table ? setting["file"].required("a path, or use generate") : setting);
    if (setting["srgb"]) reading.srgb = setting["srgb"].flag(false);
    reading.width = setting["width"].whole(0, 1, limits::image_side);
    return read_for(setting, [&] { return std::invoke(read, assets_, file, reading); });
}

TexturePtr TextureReader::from_file(const Setting& setting, Slot slot) {
    TexturePtr texture =
        with_file(setting, {.usually_srgb = slot == Slot::colour && srgb_colours()}, &Assets::file_texture);
    if (const auto levels = std::ssize(texture->texels.levels);
        texture->stored_levels > 1 && texture->stored_levels < levels) {
        assets_.note(fmt::format(
            "{} has {} of its {} mip levels; the rest were made, as an engine's importer makes them",
            texture->name, texture->stored_levels, levels));
    }
    return texture;
}

FileSlices TextureReader::slices(const Setting& setting, const TextureReading& reading) {
    return *with_file(setting, reading, &Assets::file_slices);
}

TexturePtr TextureReader::from_material(const Setting& setting, Slot slot) {
    const std::string_view part = slot == Slot::colour ? "albedo" : slot == Slot::normal ? "normal" : "orm";
    return assets_.textures.get(fmt::format("{} {}", part, setting.spelling()), [&] {
        const auto material = assets_.materials.get(setting.spelling(), [&] {
            return std::make_shared<GeneratedMaterial>(generate_material(setting));
        });
        if (slot == Slot::colour) return generated_texture(setting, part, material->albedo, srgb_colours());
        if (slot == Slot::normal) return generated_texture(setting, part, material->normal, false);
        return TexturePtr(
            make_texture("generated " + setting["generate"].text() + " orm", material->orm, false));
    });
}

TexturePtr TextureReader::from_terrain(const Setting& setting, Slot slot) {
    return assets_.textures.get(fmt::format("{} {}", static_cast<int>(slot), setting.spelling()), [&] {
        const auto relief = relief_.get("", [&] { return std::make_shared<Relief>(scene_.terrain.ground); });
        if (slot == Slot::info) {
            const auto sun = to_ground(scene_.space, scene_.light.direction);
            return generated_texture(setting, "info", generate_info(setting, *relief, sun), false);
        }
        const PaintChannels channels = slot == Slot::mask0   ? PaintChannels::mask0
                                       : slot == Slot::mask1 ? PaintChannels::mask1
                                                             : PaintChannels::grey;
        return generated_texture(setting, "mask", generate_paint(setting, *relief, channels), false);
    });
}

TexturePtr TextureReader::texture(const Setting& setting, Slot slot, TexturePtr fallback) {
    if (!setting) return fallback;
    if (const Setting generator = setting["generate"]) {
        const bool map_wide = slot >= Slot::weight && slot <= Slot::info;
        const bool paint = canonical_key(generator.text()) == "paint";
        return map_wide || paint ? from_terrain(setting, slot) : from_material(setting, slot);
    }
    if (setting.is(DocumentNode::Kind::number) || setting.is(DocumentNode::Kind::list)) {
        return read_constant(setting, slot);
    }
    if (setting.is(DocumentNode::Kind::boolean)) {
        setting.refuse("a path, { file = ... }, { generate = ... }, a number or a list of numbers");
    }
    const bool one_channel = slot >= Slot::roughness && slot <= Slot::weight;
    if (one_channel || !setting["channel"]) return from_file(setting, slot);
    const int picked = read_channel_name(setting["channel"], 0);
    return spread_channel({from_file(setting, Slot::data), picked});
}

TextureChannel TextureReader::channel(const Setting& setting, Slot slot, TextureChannel fallback) {
    if (!setting) return fallback;
    // A generated material keeps roughness in G and height in A. Paint is the same in both.
    const int usual = !setting["generate"] ? 0 : slot == Slot::roughness ? 1 : slot == Slot::height ? 3 : 0;
    const int picked = read_channel_name(setting["channel"], usual);
    return {texture(setting, slot), picked};
}

int read_channel_name(const Setting& name, int fallback) {
    return name.choice({"r", "g", "b", "a"}, fallback);
}

bool read_green_up(const Setting& name, bool fallback) { return name.choice({"down", "up"}, fallback); }

}  // namespace gt
