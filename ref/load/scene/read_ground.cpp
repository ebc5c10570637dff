#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "image/raw.hpp"
#include "image/read.hpp"
#include "load/generate/generate_heightmap.hpp"
#include "load/scene/read_terrain.hpp"

namespace gt {
namespace {

/// Flat ground is still a grid, so that what is computed per vertex varies over it as in a game.
constexpr int flat_side = 33;

Heightfield heights_of(const Texels& texels, int channel) {
    Heightfield map{.columns = texels.levels[0].width, .rows = texels.levels[0].height};
    map.heights.resize(static_cast<std::size_t>(map.columns) * map.rows);
    for_each_index(map.rows, [&](int j) {
        for (int i = 0; i < map.columns; ++i) {
            map.heights[static_cast<std::size_t>(j) * map.columns + i] = texel_at(texels, 0, i, j)[channel];
        }
    });
    return map;
}

/// The mean step between samples, as a share of their range: a third for noise. 1 if they cannot be heights.
double jaggedness(const std::vector<double>& heights) {
    if (!std::ranges::all_of(heights, [](double h) { return abs(h) <= limits::coordinate; })) return 1;
    double steps = 0;
    for (std::size_t i = 1; i < heights.size(); ++i) steps += abs(heights[i] - heights[i - 1]);
    const auto [lowest, highest] = std::ranges::minmax(heights);
    return steps == 0 ? 0 : steps / static_cast<double>(heights.size()) / (highest - lowest);
}

void check_byte_order(const Setting& setting, const std::filesystem::path& file, RawLayout layout,
                      const Heightfield& map, Assets& assets) {
    const double as_read = jaggedness(map.heights);
    if (as_read < 0.1) return;
    layout.big_endian = !layout.big_endian;
    if (jaggedness(heights_of(read_raw(file, layout, limits::heightmap_side), 0).heights) > as_read / 3)
        return;
    const std::string advice = fmt::format(
        "is noise as read, but smooth in the other byte order; write heightmap = {{ file = {}, byte_order = "
        "\"{}\" }}",
        (setting["file"] ? setting["file"] : setting).spelling(), layout.big_endian ? "big" : "little");
    if (as_read == 1) setting.fail(advice);
    assets.note(fmt::format("{} {}", to_utf8(file), advice));
}

Heightfield heightmap_from_file(const Setting& setting, Assets& assets) {
    const bool table = setting.is(DocumentNode::Kind::table);
    if (table) setting.allow({"file", "generate", "channel", "width", "byte_order"});
    const auto file = assets.locate(table ? setting["file"].required("a path, or use generate") : setting);
    const int channel = read_channel_name(setting["channel"], 0);
    const bool raw = is_raw_file(file);
    const RawLayout layout{setting["width"].whole(0, 2, limits::heightmap_side),
                           setting["byte_order"].choice({"little", "big"}, false)};
    if (setting["byte_order"] && !raw) setting["byte_order"].fail("is only for .r16, .raw and .r32 files");
    Heightfield map = read_for(setting, [&] {
        constexpr int side = limits::heightmap_side;
        return heights_of(raw ? read_raw(file, layout, side) : read_texels(file, side), channel);
    });
    if (std::min(map.columns, map.rows) < 2) {
        setting.fail(fmt::format("has {} x {} samples; each side must have 2 to {}", map.columns, map.rows,
                                 limits::heightmap_side));
    }
    if (raw) check_byte_order(setting, file, layout, map, assets);
    return map;
}

/// Terrain tools write float files in metres. A range from 0 to a metre, in either unit, reads them so.
void note_world_heights(const Heightfield& map, Vec2d range, Assets& assets) {
    const auto [lowest, highest] = std::ranges::minmax(map.heights);
    if ((lowest >= 0 && highest <= 1) || range.y - range.x == 1 || (range.x == 0 && range.y == 100)) return;
    assets.note(fmt::format(
        "the heightmap's values run from {:g} to {:g}, not within 0 to 1, so height_range puts the ground's "
        "top at "
        "{:g}; height_range = [0, 1] takes them as world heights, and [0, 100] turns metres into centimetres",
        lowest, highest, range.x + highest * (range.y - range.x)));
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

std::optional<Technique> read_technique(const Setting& terrain) {
    const Setting name = terrain["technique"];
    if (!name) return std::nullopt;
    std::array<std::string_view, techniques.size()> names;
    std::ranges::transform(techniques, names.begin(), &Technique::name);
    const std::vector<Setting> shaders = terrain["shader"].entries();
    if (!shaders.empty() && shaders[0]["interface"] && std::ranges::count(names, name.text()) == 0)
        return std::nullopt;
    return techniques[name.choice(names, 0)];
}

void read_ground(const Setting& settings, Assets& assets, Terrain& terrain) {
    Heightfield& ground = terrain.ground;
    const bool supplied = !ground.heights.empty();
    if (!supplied && !settings["shader"])
        settings["technique"].required("a name such as Terrain400 or LandscapeLayerBlend");
    terrain.technique = read_technique(settings).value_or(terrain.technique);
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
        if (heightmap.is(DocumentNode::Kind::text) || heightmap["file"])
            note_world_heights(ground, range.range(usual_range), assets);
        spread_heights(ground, heightmap, range.range(usual_range));
    }
    ground.normals = settings["vertex_normals"].choice({"central", "unreal"}, VertexNormals::central);
    ground.extent = extent;
}

}  // namespace gt
