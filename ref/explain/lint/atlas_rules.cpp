#include <fmt/core.h>

#include <algorithm>

#include "explain/lint/rules.hpp"
#include "explain/lint/sketch.hpp"
#include "load/faf/map_stand_ins.hpp"
#include "load/generate/bake.hpp"

namespace gt {
namespace {

/// One step of DXT5's 5-bit colour endpoints.
constexpr double atlas_tolerance = 1.0 / 31;

constexpr double screen_pixels = 1080;  // Across the map, zoomed out.
constexpr double tolerated_shimmer = 0.05;

/// One channel of a layer's quarter of the atlas: a repeat in the middle, and half a repeat on every side.
struct AtlasCell {
    std::size_t layer = 0;
    bool holds_height = false;

    int channel() const { return (layer < 4 ? 0 : 2) + (holds_height ? 1 : 0); }
    Vec2d origin() const { return {layer % 2 == 0 ? 0 : 0.5, layer % 4 < 2 ? 0 : 0.5}; }
    std::string place() const {
        return fmt::format("terrain.atlas, {} {} (channel {})", slot_name(layer),
                           holds_height ? "height" : "roughness", "RGBA"[channel()]);
    }

    /// `tile` runs from 0 to 1 over the middle repeat.
    double at(const Texture& atlas, Vec2d tile) const {
        const Vec2d uv = origin() + Vec2d{0.125 + tile.x / 4, 0.125 + tile.y / 4};
        return nearest_texel(atlas, uv)[static_cast<std::size_t>(channel())];
    }
};

std::vector<AtlasCell> cells_in_use(const FafSubject& subject) {
    std::vector<AtlasCell> cells;
    for (std::size_t j = 0; j < subject.terrain.layers.size(); ++j) {
        if (!subject.painted[j]) continue;
        cells.push_back({j, false});
        if (j > 0 && subject.technique.family == Family::terrain200) cells.push_back({j, true});
    }
    return cells;
}

void atlas_padding(const TexturePtr& atlas, const std::vector<AtlasCell>& cells, Findings& findings) {
    const std::string fix =
        "Rebuild the atlas, 4N x 4N for N x N inputs: each quarter holds its texture in the middle, "
        "and N/2 texels of its repeats on every side";
    if (atlas->width() % 4 != 0 || atlas->height() % 4 != 0) {
        findings.push_back(
            {.rule = "atlas-padding",
             .place = fmt::format("terrain.atlas ({})", atlas->name),
             .message = fmt::format("At {} x {} texels, a quarter of the atlas is no whole repeat",
                                    atlas->width(), atlas->height()),
             .size = 1,
             .unit = "of the padding",
             .fix = fix});
        return;
    }
    const FloatGrid gaps = make_grid(atlas->width(), atlas->height(), [&](Vec2d uv) {
        double most = 0;
        for (const AtlasCell& cell : cells) {
            const Vec2d inside = uv - cell.origin();
            if (inside.x < 0 || inside.y < 0 || inside.x > 0.5 || inside.y > 0.5) continue;
            const Vec2d tile{4 * inside.x - 0.5, 4 * inside.y - 0.5};
            const Vec2d wrapped{tile.x - floor(tile.x), tile.y - floor(tile.y)};
            most = max(most, abs(cell.at(*atlas, tile) - cell.at(*atlas, wrapped)));
        }
        return most > atlas_tolerance ? most : 0;
    });
    std::array<bool, 4> quarters{};
    for (const AtlasCell& cell : cells) quarters[cell.layer % 4] = true;
    const double padding = 0.75 * static_cast<double>(std::ranges::count(quarters, true)) / 4;
    const double share = share_above_zero(gaps) / padding;
    if (share <= 0.01) return;
    findings.push_back(
        {.rule = "atlas-padding",
         .place = fmt::format("terrain.atlas ({})", atlas->name),
         .message = fmt::format("{} of the padding differs from the repeat that it should continue, by up "
                                "to {:.2f}; seams will show where the layers repeat",
                                percent(share), largest(gaps)),
         .size = share,
         .unit = "of the padding",
         .fix = fix,
         .picture = texture_picture(gaps, {atlas, 0})});
}

/// The generator fills a missing input with 127, and filled it with 0 before mid-2025.
void empty_cell(const Terrain& terrain, const AtlasCell& cell, const FloatGrid& values, Findings& findings) {
    const auto [low, high] = std::ranges::minmax(values.values);
    const bool zero = high < atlas_tolerance / 2;
    const bool filler = !terrain.atlas->is_constant() && terrain.atlas->name != generated_atlas_name &&
                        max(abs(low - 127.0 / 255), abs(high - 127.0 / 255)) < atlas_tolerance;
    if (!zero && !filler) return;
    const std::string_view of_zero =
        cell.holds_height ? "the layer will vanish where its mask is weak" : "the layer will look wet";
    const FloatGrid quarter = make_grid(2, 2, [&](Vec2d uv) {
        return abs(uv.x - 0.25 - cell.origin().x) + abs(uv.y - 0.25 - cell.origin().y) < 0.1 ? 1 : 0;
    });
    findings.push_back(
        {.rule = "atlas-empty-cell",
         .place = cell.place(),
         .message = fmt::format("The layer is in use, but its cell holds {:.2f} throughout: {}", high,
                                zero ? of_zero : "that is the generator's filler for a missing input"),
         .size = high,
         .unit = "in every texel",
         .fix = fmt::format("Give the atlas generator an image named {}{}, and run it again",
                            cell.holds_height ? "height" : "roughness", cell.layer),
         .picture = texture_picture(quarter, {terrain.atlas, cell.channel()})});
}

/// A pixel should show the mean of the texels that it covers; at level 0 it shows any one of them.
void aliasing_roughness(const Terrain& terrain, const AtlasCell& cell, const FloatGrid& values,
                        Findings& findings) {
    const double pixel = max(terrain.ground.extent.x, terrain.ground.extent.y) / screen_pixels;
    const double pixels_a_repeat = terrain.layers[cell.layer].scale / pixel;
    const auto pixels = [&](int texels) { return static_cast<int>(clamp(pixels_a_repeat, 1, texels)); };
    const int across = pixels(values.width);
    const int down = pixels(values.height);

    FloatGrid deviations(values.width, values.height);
    double variance = 0;
    for (int block = 0; block < across * down; ++block) {
        const CellRange columns = cell_range(block % across, across, values.width);
        const CellRange rows = cell_range(block / across, down, values.height);
        const auto each_texel = [&](const auto& visit) {
            for (int y = rows.first; y < rows.last; ++y) {
                for (int x = columns.first; x < columns.last; ++x) visit(x, y);
            }
        };
        double mean = 0;
        each_texel([&](int x, int y) { mean += values(x, y); });
        mean /= (rows.last - rows.first) * (columns.last - columns.first);
        each_texel([&](int x, int y) {
            const double deviation = abs(values(x, y) - mean);
            variance += square(deviation) / static_cast<double>(values.values.size());
            if (deviation > tolerated_shimmer) deviations(x, y) = static_cast<float>(deviation);
        });
    }
    const double shimmer = sqrt(variance);
    if (shimmer <= tolerated_shimmer) return;
    findings.push_back(
        {.rule = "roughness-aliases",
         .place = cell.place(),
         .message = fmt::format(
             "Terrain400 reads roughness at level 0. With the map {:g} pixels across, a pixel spans "
             "{:.1f} texels, and its roughness will flicker by {:.2f} (RMS)",
             screen_pixels, values.width / pixels_a_repeat, shimmer),
         .size = shimmer,
         .unit = "RMS of roughness within a pixel",
         .fix = "Blur this layer's roughness, or give it one value",
         .picture = field_picture(deviations, {1, 1}, [atlas = terrain.atlas, cell](Vec2d uv) {
             return Rgb<double>{1, 1, 1} * cell.at(*atlas, uv);
         })});
}

}  // namespace

void lint_atlas(const FafSubject& subject, Findings& findings) {
    const TexturePtr& atlas = subject.terrain.atlas;
    if (atlas->stand_in) return;
    const std::vector<AtlasCell> cells = cells_in_use(subject);
    if (!atlas->is_constant()) atlas_padding(atlas, cells, findings);
    for (const AtlasCell& cell : cells) {
        const FloatGrid values = make_grid(std::max(atlas->width() / 4, 1), std::max(atlas->height() / 4, 1),
                                           [&](Vec2d tile) { return cell.at(*atlas, tile); });
        empty_cell(subject.terrain, cell, values, findings);
        if (subject.technique.family == Family::terrain400)
            aliasing_roughness(subject.terrain, cell, values, findings);
    }
}

}  // namespace gt
