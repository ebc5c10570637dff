#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "load/generate/generate_heightmap.hpp"
#include "load/scene/read_terrain.hpp"

namespace gt {
namespace {

/// Flat ground is still a grid, so that what is computed per vertex varies over it as in a game.
constexpr int flat_side = 33;

Heightfield heightmap_from_file(const Setting& setting, Assets& assets) {
    const bool table = setting.is(DocumentNode::Kind::table);
    if (table) setting.allow({"file", "generate", "channel", "width"});
    const auto file = assets.locate(table ? setting["file"].required("a path, or use generate") : setting);
    const int channel = read_channel_name(setting["channel"], 0);
    const int width = setting["width"].whole(0, 2, limits::heightmap_side);
    Texels texels;
    try {
        texels = read_any_texels(file, width, limits::heightmap_side);
    } catch (const InputError& error) {
        setting.fail(fmt::format("cannot be read: {}", error.what()));
    }
    Heightfield map{.columns = texels.levels[0].width, .rows = texels.levels[0].height};
    if (std::min(map.columns, map.rows) < 2) {
        setting.fail(fmt::format("has {} x {} samples; each side must have 2 to {}", map.columns, map.rows,
                                 limits::heightmap_side));
    }
    map.heights.resize(static_cast<std::size_t>(map.columns) * map.rows);
    for_each_index(map.rows, [&](int j) {
        for (int i = 0; i < map.columns; ++i) {
            map.heights[static_cast<std::size_t>(j) * map.columns + i] = texel_at(texels, 0, i, j)[channel];
        }
    });
    return map;
}

/// Heights before `height_range`, with no extent.
Heightfield read_heightmap(const Setting& setting, Assets& assets) {
    if (setting.is(DocumentNode::Kind::number) || setting.is(DocumentNode::Kind::list)) {
        return {.columns = flat_side,
                .rows = flat_side,
                .heights = std::vector(std::size_t{flat_side} * flat_side, setting.numbers(1, 4)[0])};
    }
    if (!setting["generate"]) return heightmap_from_file(setting, assets);
    const Field field = generate_heightmap(setting);
    return {
        .columns = field.width, .rows = field.height, .heights = {field.values.begin(), field.values.end()}};
}

Vec2d read_extent(const Setting& extent) {
    extent.required("the terrain's size on the two ground axes, as in [512, 512]");
    const std::size_t count = extent.numbers(1, 2).size();
    const std::vector<Setting> sides = extent.entries();
    return {sides[0].positive(1), sides[count - 1].positive(1)};
}

void spread_heights(Heightfield& ground, const Setting& blamed, Vec2d range) {
    for (std::size_t i = 0; i < ground.heights.size(); ++i) {
        double& height = ground.heights[i];
        height = range.x + height * (range.y - range.x);
        if (std::isnan(height) || abs(height) > limits::coordinate) {
            blamed.fail(fmt::format("gives vertex ({}, {}) the height {}; heights must be within {} of 0",
                                    i % ground.columns, i / ground.columns, height, limits::coordinate));
        }
    }
}

}  // namespace

Technique read_technique(const Setting& name) {
    std::array<std::string_view, techniques.size()> names;
    std::ranges::transform(techniques, names.begin(), &Technique::name);
    return techniques[name.choice(names, 0)];
}

void read_ground(const Setting& settings, Assets& assets, Terrain& terrain) {
    Heightfield& ground = terrain.ground;
    const bool supplied = !ground.heights.empty();
    if ((!supplied && !settings["shader"]) || settings["technique"]) {
        terrain.technique = read_technique(
            settings["technique"].required("a name such as Terrain400 or LandscapeLayerBlend"));
    }
    const Vec2d extent = supplied && !settings["extent"] ? ground.extent : read_extent(settings["extent"]);

    const Setting heightmap = settings["heightmap"];
    const Setting range = settings["height_range"];
    // A map's 16-bit samples count 128ths of a unit.
    const Vec2d usual_range{0, supplied ? 65535.0 / 128 : 1};
    if (supplied && !heightmap) {
        if (range) {
            for (double& height : ground.heights) height /= usual_range.y;
            spread_heights(ground, range, range.range({}));
        }
    } else {
        heightmap.required("a file, a generator, or a number for flat ground");
        if (!supplied && !heightmap.is(DocumentNode::Kind::number)) {
            range.required("the heights that 0 and 1 in the heightmap stand for, as in [0, 64]");
        }
        ground = read_heightmap(heightmap, assets);
        spread_heights(ground, heightmap, range.range(usual_range));
    }
    ground.extent = extent;
}

}  // namespace gt
