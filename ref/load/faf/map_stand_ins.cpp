#include "load/faf/map_stand_ins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "load/faf/game_archive.hpp"

namespace gt {
namespace {

struct StandInColour {
    std::string_view name;
    Rgb<double> value;
};

/// Far apart in hue and near in brightness, so that the relief still reads.
constexpr std::array<StandInColour, max_layers> stand_in_colours{{{"grey", {0.36, 0.36, 0.36}},
                                                                  {"orange", {0.56, 0.32, 0.10}},
                                                                  {"green", {0.18, 0.46, 0.16}},
                                                                  {"purple", {0.46, 0.26, 0.58}},
                                                                  {"red", {0.64, 0.20, 0.22}},
                                                                  {"teal", {0.08, 0.46, 0.46}},
                                                                  {"yellow", {0.46, 0.44, 0.08}},
                                                                  {"blue", {0.20, 0.34, 0.68}}}};

/// Letters of 3 x 5 dots: one octal digit a row, top first.
bool label_dot(std::string_view text, int x, int y) {
    constexpr std::string_view letters = "0123456GILMNS";
    constexpr std::array<unsigned, letters.size()> dots{075557, 026227, 071747, 071717, 055711,
                                                        074717, 074757, 074557, 072227, 044447,
                                                        057755, 075555, 034216};
    if (x < 0 || y < 0 || y >= 5 || x % 4 == 3 || x / 4 >= static_cast<int>(text.size())) return false;
    return (dots[letters.find(text[static_cast<std::size_t>(x / 4)])] >> (3 * (4 - y) + 2 - x % 4) & 1U) != 0;
}

TexturePtr stand_in_texels(std::string path, int width, int height, const std::vector<Texel>& values) {
    auto texture =
        make_texture(std::move(path), encode_texels(TexelFormat::rgba8, width, height, values), false);
    texture->stand_in = true;
    return texture;
}

}  // namespace

std::string slot_name(std::size_t slot) { return slot == 0 ? "Lower" : fmt::format("Stratum{}", slot - 1); }

TexturePtr stand_in_albedo(std::string path, std::size_t layer) {
    constexpr int side = 64;  // Two texels a dot.
    const std::string label = layer == 0 ? "L" : fmt::format("S{}", layer - 1);
    const double alpha = layer == 0 ? 0 : 0.5;  // No macrotexture; a middling height.
    std::vector<Texel> values;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const bool ink =
                label_dot("MISSING", x / 2 - 2, y / 2 - 9) || label_dot(label, x / 2 - 12, y / 2 - 18);
            const double checker = (x < side / 2) == (y < side / 2) ? 1.04 : 0.96;
            const auto colour = stand_in_colours.at(layer).value * (ink ? 0.65 : checker);
            values.push_back({colour.x, colour.y, colour.z, alpha});
        }
    }
    return stand_in_texels(std::move(path), side, side, values);
}

TexturePtr stand_in_constant(std::string path, const Texel& value) {
    return stand_in_copy(std::move(path), *constant_texture(value));
}

TexturePtr stand_in_water_ramp(std::string path) {
    constexpr int width = 64;
    std::vector<Texel> values;
    for (int x = 0; x < width; ++x) {
        const double depth = x / (width - 1.0);
        values.push_back({0.05, mix(0.35, 0.10, depth), mix(0.50, 0.30, depth), 0.9 * sqrt(sqrt(depth))});
    }
    return stand_in_texels(std::move(path), width, 1, values);
}

TexturePtr stand_in_copy(std::string path, const Texture& texture) {
    auto copy = std::make_shared<Texture>(texture);
    copy->name = std::move(path);
    copy->stand_in = true;
    return copy;
}

std::vector<StandIn> stand_ins_of(const Terrain& terrain) {
    std::vector<StandIn> list;
    const auto add = [&](const TexturePtr& texture, const std::string& slot) {
        if (!texture || !texture->stand_in) return;
        const auto known = std::ranges::find(list, game_path_key(texture->name),
                                             [](const StandIn& entry) { return game_path_key(entry.path); });
        if (known == list.end()) {
            list.push_back({texture->name, slot});
        } else if (known->slots.find(slot) == std::string::npos) {
            known->slots += "; " + slot;
        }
    };
    if (!terrain.shader.empty()) {
        for (const ShaderPass& pass : terrain.shader) {
            for (const auto& [name, binding] : pass.bindings.textures)
                add(binding.slices.empty() ? nullptr : binding.slices[0], name);
        }
        return list;
    }
    for (std::size_t j = 0; j < terrain.layers.size(); ++j) {
        add(terrain.layers[j].albedo,
            fmt::format("{} albedo, drawn {}", slot_name(j), stand_in_colours.at(j).name));
    }
    for (std::size_t j = 0; j < terrain.layers.size(); ++j) {
        add(terrain.layers[j].normal, slot_name(j) + " normal, drawn flat");
    }
    add(terrain.atlas, "atlas, drawn with even roughness and height");
    add(terrain.map_normal, "map normal, drawn with the embedded one");
    add(terrain.info, "info texture, drawn unshadowed");
    if (terrain.water) {
        add(terrain.water->depth.texture, "water depth, drawn from the embedded water map");
        add(terrain.water->ramp, "water ramp, drawn blue");
    }
    return list;
}

}  // namespace gt
