#include <fmt/core.h>

#include <algorithm>

#include "explain/lint/rules.hpp"
#include "explain/lint/sketch.hpp"

namespace gt {
namespace {

/// Seven 8-bit masks that should sum to 1 can each round up by half a step.
constexpr double mask_rounding = 7 * 0.5 / 255;

/// A half-range mask is off at ½, which 8 bits store as 127 or 128.
constexpr double half_range_floor = 126.5 / 255;
constexpr double half_range_off = 128.5 / 255;

/// The lower layer's place holds 0, as does that of each absent layer.
std::array<double, max_layers> masks_at(const Terrain& terrain, Vec2d uv) {
    const std::array stored{nearest_texel(*terrain.masks[0], uv), nearest_texel(*terrain.masks[1], uv)};
    std::array<double, max_layers> masks{};
    for (std::size_t j = 1; j < terrain.layers.size(); ++j) masks[j] = stored[(j - 1) / 4][(j - 1) % 4];
    return masks;
}

MipLevel mask_size(const Terrain& terrain) {
    return {std::max(terrain.masks[0]->width(), terrain.masks[1]->width()),
            std::max(terrain.masks[0]->height(), terrain.masks[1]->height())};
}

FloatGrid mask_field(const Terrain& terrain, const std::function<double(Vec2d)>& value) {
    const MipLevel size = mask_size(terrain);
    return make_grid(size.width, size.height, value);
}

template <class Visit>
void visit_masks(const Terrain& terrain, const Visit& visit) {
    const MipLevel size = mask_size(terrain);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
            visit(masks_at(terrain, {(x + 0.5) / size.width, (y + 0.5) / size.height}));
    }
}

void mask_sums(const FafSubject& subject, Findings& findings) {
    const FloatGrid sums = mask_field(subject.terrain, [&](Vec2d uv) {
        double sum = 0;
        for (const double mask : masks_at(subject.terrain, uv)) sum += mask;
        return sum > 1 + mask_rounding ? sum : 0;
    });
    const double share = share_above_zero(sums);
    if (share == 0) return;
    findings.push_back(
        {.rule = "mask-sum-above-one",
         .place = "terrain.masks",
         .message = fmt::format(
             "The masks sum to more than 1 on {} of the map, at most {:.2f}. {} takes them as weights "
             "and scales them back, so there the lower layer is gone and no stratum covers another",
             percent(share), largest(sums), subject.technique.name),
         .size = share,
         .unit = "of the map",
         .fix = "Paint weights that sum to 1 at most. For a map's stacked opacities, --set "
                "terrain.convert_masks=true "
                "with --out writes them",
         .picture = terrain_picture(sums, subject.terrain.ground)});
}

/// Soft edges that climb from ½ to 1, with next to nothing between 0 and ½.
bool looks_half_range(const Terrain& terrain) {
    std::array<double, 4> quarters{};
    visit_masks(terrain, [&](const auto& masks) {
        for (const double mask : masks) {
            if (mask > 0.02 && mask < half_range_floor) ++quarters[mask < 0.25 ? 0 : 1];
            if (mask > half_range_off && mask < 0.98) ++quarters[mask < 0.75 ? 2 : 3];
        }
    });
    // A full-range edge spends about as many texels in each quarter; allow a twentieth of that.
    return quarters[0] + quarters[1] < 0.1 * min(quarters[2], quarters[3]);
}

void half_range_masks(const FafSubject& subject, Findings& findings) {
    const Terrain& terrain = subject.terrain;
    const bool stated =
        subject.map != nullptr && std::ranges::count(subject.map->half_range_masks, terrain.masks[0]) > 0;
    if (!stated && !looks_half_range(terrain)) return;

    const FloatGrid excess = mask_field(terrain, [&](Vec2d uv) {
        double most = 0;
        for (const double mask : masks_at(terrain, uv)) most = max(most, mask - saturate(2 * mask - 1));
        return most > 0.05 ? most : 0;
    });
    const double share = share_above_zero(excess);
    if (share == 0) return;
    findings.push_back(
        {.rule = "half-range-masks",
         .place = "terrain.masks",
         .message = fmt::format(
             "The masks {}, where 0.5 means none, but {} reads the full range: on {} of the map a "
             "stratum is stronger than painted, by up to {:.2f}",
             stated ? "were painted for " + subject.map->technique : "use only their upper half",
             subject.technique.name, percent(share), largest(excess)),
         .size = share,
         .unit = "of the map",
         .fix = "Replace each mask m with 2m - 1, or use a Terrain25x technique. For a map's own masks under "
                "Terrain400, --set terrain.convert_masks=true",
         .picture = terrain_picture(excess, terrain.ground)});
}

/// Roughness is 2 x multiplier x the layer's own + 0.01.
void roughness_multiplier(const Terrain& terrain, Findings& findings) {
    const FloatGrid wet =
        mask_field(terrain, [&](Vec2d uv) { return nearest_texel(*terrain.masks[1], uv)[3] < 0.02 ? 1 : 0; });
    const double share = share_above_zero(wet);
    if (share <= 0.5) return;  // Puddles are what the channel is for.
    findings.push_back(
        {.rule = "roughness-multiplier-zero",
         .place = "terrain.masks, alpha of the second",
         .message = fmt::format("The roughness multiplier is 0 on {} of the map, which will look wet",
                                percent(share)),
         .size = share,
         .unit = "of the map",
         .fix = "Fill Stratum7's mask with 0.5, which leaves each layer's roughness as it is",
         .picture = terrain_picture(wet, terrain.ground)});
}

}  // namespace

std::array<bool, max_layers> painted_layers(const Terrain& terrain) {
    const double off = terrain.technique.half_range ? half_range_off : 0;
    std::array<bool, max_layers> painted{true};
    visit_masks(terrain, [&](const auto& masks) {
        for (std::size_t j = 1; j < masks.size(); ++j) painted[j] = painted[j] || masks[j] > off;
    });
    return painted;
}

void lint_masks(const FafSubject& subject, Findings& findings) {
    if (subject.technique.family == Family::terrain400) mask_sums(subject, findings);
    if (!subject.technique.half_range) half_range_masks(subject, findings);
    roughness_multiplier(subject.terrain, findings);
}

}  // namespace gt
