#include <fmt/core.h>

#include <algorithm>

#include <numeric>
#include "explain/lint/footprint.hpp"
#include "explain/lint/mesh_surface.hpp"
#include "explain/lint/rules.hpp"
#include "render/shade/height_fade.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

constexpr double tolerated_stretch = 4;  // Reached at a tilt of 75.5 degrees.
constexpr double tolerated_streaked_share = 0.2;

/// The fade before noise, and 0 under the ground, where nothing is seen.
double visible_fade(const Blend& blend, const SurfacePatch& patch) {
    return patch.above_ground < 0 ? 0 : height_fade(patch.above_ground, blend.fade_start, blend.fade_range);
}

/// The error in the ground's height that leaves under one 8-bit step of the mesh showing at the contact line.
double height_margin(const Blend& blend) { return max(blend.fade_start, 0) + blend.fade_range / 255; }

/// The volume that a point reads, or the number of volumes if there is none.
std::size_t volume_over(const std::vector<VolumeFootprint>& covered, Vec2d point) {
    const auto found = std::ranges::find_if(
        covered, [&](const VolumeFootprint& footprint) { return footprint.contains(point); });
    return static_cast<std::size_t>(found - covered.begin());
}

void volume_coverage(const Scene& scene, const BlendingSurface& mesh, Findings& findings) {
    const auto is_outside = [covered = footprints(scene.volumes)](const SurfacePatch& patch) {
        return volume_over(covered, patch.point) == covered.size();
    };
    double whole = 0;
    double outside = 0;
    mesh.visit([&](const SurfacePatch& patch) {
        whole += patch.area;
        if (is_outside(patch)) outside += patch.area;
    });
    if (outside == 0) return;
    findings.push_back(
        {.rule = "mesh-outside-volume",
         .place = mesh.place(),
         .message = fmt::format("{} of its surface is outside every volume, and will not blend",
                                percent(outside / whole)),
         .size = outside / whole,
         .unit = "of the surface",
         .fix = "Add, move or enlarge a volume to cover the mesh, or switch its blend off",
         .picture = mesh.picture(is_outside)});
}

/// How far the ground's height moves over one level-0 texel.
double rise_over_texel(const Heightfield& ground, const Volume& volume, Vec2d point) {
    const double half = max(volume.size.x, volume.size.y) / (2.0 * volume.tile_count * volume.tile_size);
    const auto rise = [&](Vec2d step) {
        return ground.height_at(point + step) - ground.height_at(point - step);
    };
    return sqrt(square(rise({half, 0})) + square(rise({0, half})));
}

void height_precision(const Scene& scene, const BlendingSurface& mesh, Findings& findings) {
    const Blend& blend = mesh.blend();
    const std::vector<VolumeFootprint> covered = footprints(scene.volumes);
    std::vector<double> rises(covered.size(),
                              -1.0);  // Stays negative for a volume that the foot does not read.
    mesh.visit([&](const SurfacePatch& patch) {
        const std::size_t index = volume_over(covered, patch.point);
        if (index == covered.size() || visible_fade(blend, patch) < 0.5) return;
        rises[index] =
            max(rises[index], rise_over_texel(scene.terrain.ground, scene.volumes[index], patch.point));
    });

    for (std::size_t index = 0; index < rises.size(); ++index) {
        const Volume& volume = scene.volumes[index];
        const std::string place = fmt::format("{} in volume.{}", mesh.place(), index);
        const double rounding = volume.storage == PageStorage::exact ? 0 : volume.size.z / 65535 / 2;
        if (rises[index] >= 0 && rounding > height_margin(blend)) {
            findings.push_back(
                {.rule = "height-step-too-coarse",
                 .place = place,
                 .message =
                     fmt::format("16 bits over a height of {:g} round the ground by up to {:.3g}, more "
                                 "than fade_start = {:g}; a seam will show at the contact line",
                                 volume.size.z, rounding, blend.fade_start),
                 .size = rounding,
                 .unit = "world units of height error",
                 .fix = fmt::format("Fit the volume's height to the ground, or raise fade_start above {:.3g}",
                                    rounding)});
        }
        if (rises[index] > height_margin(blend)) {
            const auto too_steep = [&scene, &blend, covered, index](const SurfacePatch& patch) {
                return volume_over(covered, patch.point) == index && visible_fade(blend, patch) >= 0.5 &&
                       rise_over_texel(scene.terrain.ground, scene.volumes[index], patch.point) >
                           height_margin(blend);
            };
            findings.push_back(
                {.rule = "texel-too-coarse",
                 .place = place,
                 .message = fmt::format(
                     "Over one texel of the finest pages the ground at its foot rises by up "
                     "to {:.3g}, more than fade_start = {:g}; the band will miss the contact line",
                     rises[index], blend.fade_start),
                 .size = rises[index],
                 .unit = "world units of height error",
                 .fix = fmt::format(
                     "Raise tile_count or tile_size, shrink the volume, or raise fade_start above {:.3g}",
                     rises[index]),
                 .picture = mesh.picture(too_steep)});
        }
    }
}

/// m + 4 k m (1 - m) has the slope 1 - 4k at m = 1, so for k > 1/4 it peaks at 1 + (4k - 1)^2 / 16k.
void noise_clipping(const BlendingSurface& mesh, Findings& findings) {
    const double strength = abs(mesh.blend().noise_strength);
    if (strength <= 0.25) return;
    const double overshoot = square(4 * strength - 1) / (16 * strength);
    findings.push_back(
        {.rule = "noise-clips-fade",
         .place = mesh.place(),
         .message = fmt::format(
             "With noise_strength = {:g} the fade can leave [0, 1] by {:.3f}. Saturated, up to {} "
             "of the band turns to flat patches; unsaturated, colours can go negative",
             strength, overshoot, percent(1 - 1 / (4 * strength))),
         .size = overshoot,
         .unit = "of overshoot in the fade",
         .fix = "Lower noise_strength to 0.25 or less"});
}

void tinted_seam(const BlendingSurface& mesh, Findings& findings) {
    const Rgb<double>& tint = mesh.blend().tint;
    const double step = max(max(abs(tint.x - 1), abs(tint.y - 1)), abs(tint.z - 1));
    if (step <= 1.0 / 255) return;
    findings.push_back({.rule = "tint-seam",
                        .place = mesh.place(),
                        .message = fmt::format(
                            "The tint ({:g}, {:g}, {:g}) colours the mesh's foot but not the ground, so the "
                            "two differ by {} at the contact line, whatever fade_range is",
                            tint.x, tint.y, tint.z, percent(step)),
                        .size = step,
                        .unit = "of the ground's colour",
                        .fix = "Leave the tint white, and put the colour in the mesh's base_color"});
}

/// Pages are drawn from above, so a face tilted by b stretches them by 1 / cos b.
void streaking_faces(const BlendingSurface& mesh, Findings& findings) {
    const Blend& blend = mesh.blend();
    const auto streaks = [&blend](const SurfacePatch& patch) {
        return patch.level * tolerated_stretch < 1 && visible_fade(blend, patch) > 0;
    };
    double whole = 0;
    double streaked = 0;
    mesh.visit([&](const SurfacePatch& patch) {
        const double shown = patch.area * visible_fade(blend, patch);
        whole += shown;
        if (streaks(patch)) streaked += shown;
    });
    if (streaked <= tolerated_streaked_share * whole) return;
    findings.push_back(
        {.rule = "steep-faces-streak",
         .place = mesh.place(),
         .message =
             fmt::format("{} of the ground's texture that it shows lies on faces steep enough to stretch "
                         "it more than {:g} times, into streaks up to {:g} long",
                         percent(streaked / whole), tolerated_stretch, blend.fade_start + blend.fade_range),
         .size = streaked / whole,
         .unit = "of the blended surface",
         .fix = "Flare the mesh's foot or sink it deeper, and keep fade_range within that slope",
         .picture = mesh.picture(streaks)});
}

}  // namespace

void lint_blends(const Scene& scene, Findings& findings) {
    std::vector<int> all(scene.meshes.size());
    std::iota(all.begin(), all.end(), 0);
    for (const BlendingSurface& mesh : BlendingSurface::blending_in(scene, all))
        volume_coverage(scene, mesh, findings);
    // A shader has its own fade, of which `blend` says nothing.
    for (const BlendingSurface& mesh : BlendingSurface::blending_in(scene, kernel_meshes(scene))) {
        height_precision(scene, mesh, findings);
        noise_clipping(mesh, findings);
        tinted_seam(mesh, findings);
        streaking_faces(mesh, findings);
    }
}

}  // namespace gt
