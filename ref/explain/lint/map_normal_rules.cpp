#include <fmt/format.h>

#include <algorithm>

#include "core/math/angle.hpp"
#include "explain/lint/rules.hpp"
#include "explain/lint/sketch.hpp"
#include "render/shade/biplanar.hpp"
#include "render/shade/normals.hpp"

namespace gt {
namespace {

using MapNormal = Vec3<double, Map>;

/// The T techniques choose from the map normal two levels coarser, so both sides are averaged over blocks of
/// 4 x 4 cells, or texels if those are larger. Finer detail in a baked normal map is then no fault.
constexpr int normal_block = 4;

/// Closer than this, two normals that straddle a switch of projection both stretch the texture about equally.
constexpr double agreeing_degrees = 10;

constexpr double tolerated_wrong_share = 0.01;
constexpr double tolerated_tilted_share = 0.05;

/// One way in which an exporter may have laid the normal map out.
struct NormalLayout {
    bool reverse_x = false;
    bool reverse_z = false;
    bool swap = false;
    bool red_for_alpha = false;
    bool flip_rows = false;
    bool flip_columns = false;

    static constexpr unsigned count = 64;
    static NormalLayout numbered(unsigned n) {
        return {(n & 1U) != 0, (n & 2U) != 0, (n & 4U) != 0, (n & 8U) != 0, (n & 16U) != 0, (n & 32U) != 0};
    }

    MapNormal read(const Grid<Texel>& texels, int x, int y) const {
        const Texel& texel =
            texels(flip_columns ? texels.width - 1 - x : x, flip_rows ? texels.height - 1 - y : y);
        const double first = to_signed(texel[red_for_alpha ? 0 : 3]);
        const double second = to_signed(texel[1]);
        const double along_x = (swap ? second : first) * (reverse_x ? -1 : 1);
        const double along_z = (swap ? first : second) * (reverse_z ? -1 : 1);
        return upright_normal(along_x, along_z);
    }

    std::vector<std::string_view> mistakes() const {
        std::vector<std::string_view> list;
        if (red_for_alpha) list.emplace_back("red holds what alpha should");
        if (swap) list.emplace_back("x and z are swapped");
        if (reverse_x) list.emplace_back("x is reversed");
        if (reverse_z) list.emplace_back("z is reversed");
        if (flip_rows) list.emplace_back("the image is upside down");
        if (flip_columns) list.emplace_back("the image is mirrored left to right");
        return list;
    }
};

/// As a normal map made from the heightmap would read: x and z are averaged, and y is rebuilt.
Grid<MapNormal> heightmap_normals(const Heightfield& ground, int width, int height) {
    Grid<MapNormal> normals(width, height);
    for (int y = 0; y < height; ++y) {
        const CellRange rows = cell_range(y, height, ground.rows - 1);
        for (int x = 0; x < width; ++x) {
            const CellRange columns = cell_range(x, width, ground.columns - 1);
            Vec3<double, Ground> sum;
            for (int j = rows.first; j < rows.last; ++j) {
                for (int i = columns.first; i < columns.last; ++i) {
                    sum = sum + normalize(cross(ground.vertex(i + 1, j + 1) - ground.vertex(i, j),
                                                ground.vertex(i, j + 1) - ground.vertex(i + 1, j)));
                }
            }
            const auto mean = sum * (1.0 / ((rows.last - rows.first) * (columns.last - columns.first)));
            normals(x, y) = upright_normal(mean.x, mean.y);
        }
    }
    return normals;
}

double squared_misfit(const Grid<Texel>& stored, const Grid<MapNormal>& truth, const NormalLayout& layout) {
    double sum = 0;
    for (int y = 0; y < truth.height; ++y) {
        for (int x = 0; x < truth.width; ++x) {
            const MapNormal gap = layout.read(stored, x, y) - truth(x, y);
            sum += dot(gap, gap);
        }
    }
    return sum;
}

/// The fewest mistakes that account for nine tenths of the misfit; none if no layout does.
std::vector<std::string_view> layout_mistakes(const Grid<Texel>& stored, const Grid<MapNormal>& truth) {
    std::array<double, NormalLayout::count> misfits{};
    for (unsigned n = 0; n < NormalLayout::count; ++n)
        misfits[n] = squared_misfit(stored, truth, NormalLayout::numbered(n));
    const double good_enough = min(0.1 * misfits[0], std::ranges::min(misfits) + 0.01 * misfits[0]);
    std::vector<std::string_view> fewest;
    for (unsigned n = 1; n < NormalLayout::count; ++n) {
        auto mistakes = NormalLayout::numbered(n).mistakes();
        if (misfits[n] < good_enough && (fewest.empty() || mistakes.size() < fewest.size()))
            fewest = std::move(mistakes);
    }
    return fewest;
}

}  // namespace

void lint_map_normal(const FafSubject& subject, Findings& findings) {
    const Heightfield& ground = subject.terrain.ground;
    const Texture& texture = *subject.terrain.map_normal;
    if (texture.stand_in) return;
    const auto blocks = [&](int cells, int texels) {
        return std::clamp((texture.is_constant() ? cells : std::min(cells, texels)) / normal_block, 1, 512);
    };
    const int width = blocks(ground.columns - 1, texture.width());
    const int height = blocks(ground.rows - 1, texture.height());
    const Grid<Texel> stored = cell_means(texture, width, height);
    const Grid<MapNormal> truth = heightmap_normals(ground, width, height);

    FloatGrid tilted(width, height);
    FloatGrid wrong(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const MapNormal read = NormalLayout{}.read(stored, x, y);
            const double degrees = degrees_between(read, truth(x, y));
            if (degrees <= agreeing_degrees) continue;
            tilted(x, y) = static_cast<float>(degrees);
            wrong(x, y) = rank_axes(read).major != rank_axes(truth(x, y)).major ? 1 : 0;
        }
    }
    const double tilted_share = share_above_zero(tilted);
    const double wrong_share = share_above_zero(wrong);
    const bool disagrees = wrong_share > tolerated_wrong_share || tilted_share > tolerated_tilted_share;
    if (tilted_share == 0) return;

    // A wrong layout is worth a finding even on a map with few slopes.
    const std::vector<std::string_view> mistakes = layout_mistakes(stored, truth);
    const std::string effect = fmt::format(
        "is more than {:g} degrees off on {} of the map, at most {:.0f}, and {} the wrong projection on {}",
        agreeing_degrees, percent(tilted_share), largest(tilted),
        subject.technique.family == Family::terrain400 && subject.technique.projected
            ? "picks"
            : "in a T technique would pick",
        percent(wrong_share));
    const std::string place = fmt::format("terrain.map_normal ({})", texture.name);
    if (!mistakes.empty()) {
        findings.push_back(
            {.rule = "map-normal-axes",
             .place = place,
             .message = fmt::format("The map normal fits the heightmap, but {}. It {}",
                                    fmt::join(mistakes, " and "), effect),
             .size = tilted_share,
             .unit = "of the map",
             .fix = "Store x (east) in alpha and z (south) in green, each as (n + 1) / 2, with z = 0 in the "
                    "top row",
             .picture = terrain_picture(tilted, ground)});
    } else if (disagrees) {
        const bool by_projection = wrong_share > tolerated_wrong_share;
        findings.push_back(
            {.rule = "map-normal-mismatch",
             .place = place,
             .message = "The map normal disagrees with the heightmap. It " + effect,
             .size = by_projection ? wrong_share : tilted_share,
             .unit = by_projection ? "of the map with the wrong projection" : "of the map",
             .fix = "Bake the map normal again from the final heightmap, at the map's own height scale",
             .picture = terrain_picture(by_projection ? wrong : tilted, ground)});
    }
}

}  // namespace gt
