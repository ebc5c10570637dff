#include <fmt/core.h>

#include <limits>

#include "explain/lint/footprint.hpp"
#include "explain/lint/rules.hpp"

namespace gt {
namespace {

GroundRect region_around(std::initializer_list<VolumeFootprint> list) {
    GroundRect region{list.begin()->at({}), list.begin()->at({})};
    for (const VolumeFootprint& footprint : list) {
        for (const Vec2d corner : footprint.corners()) region.include(corner);
    }
    return region.padded();
}

bool on_terrain(const Heightfield& ground, Vec2d point) {
    return point.x >= 0 && point.y >= 0 && point.x <= ground.extent.x && point.y <= ground.extent.y;
}

void height_range(const Scene& scene, std::size_t index, Findings& findings) {
    const Heightfield& ground = scene.terrain.ground;
    const Volume& volume = scene.volumes[index];
    const VolumeFootprint footprint(volume);
    const double bottom = volume.origin.z;
    const double top = bottom + volume.size.z;

    // Vertices find the peaks; an even grid finds the rim, and the share.
    double low = std::numeric_limits<double>::max();
    double high = std::numeric_limits<double>::lowest();
    const auto include = [&](double height) {
        low = min(low, height);
        high = max(high, height);
    };
    for (int j = 0; j < ground.rows; ++j) {
        for (int i = 0; i < ground.columns; ++i) {
            const auto vertex = ground.vertex(i, j);
            if (footprint.contains({vertex.x, vertex.y})) include(vertex.z);
        }
    }
    constexpr int side = 256;
    int under = 0;
    int outside = 0;
    for (int k = 0; k < side * side; ++k) {
        const int row = k / side;
        const Vec2d point = footprint.at({(k % side + 0.5) / side, (row + 0.5) / side});
        if (!on_terrain(ground, point)) continue;
        const double height = ground.height_at(point);
        include(height);
        ++under;
        if (height < bottom || height > top) ++outside;
    }
    const double excess = max(bottom - low, high - top);
    if (excess <= 0) return;

    const double share = max(outside, 1) / max(under, 1);
    findings.push_back(
        {.rule = "ground-outside-height-range",
         .place = fmt::format("volume.{}", index),
         .message =
             fmt::format("The volume spans heights {:g} to {:g}, but the ground under it {:g} to {:g}. {} of "
                         "that ground is {}",
                         bottom, top, low, high, percent(share),
                         volume.clamp_height ? "stored at the wrong height"
                                             : "missing from the pages, which are black there"),
         .size = excess,
         .unit = "world units past the range",
         .fix = fmt::format("Make the volume reach from {:g} or lower to {:g} or higher", floor(low),
                            -floor(-high)),
         .picture = [&scene, footprint, bottom, top] {
             const Heightfield& terrain = scene.terrain.ground;
             return plan_picture(terrain, scene.volumes, region_around({footprint}), [&](Vec2d point) {
                 const double height = terrain.height_at(point);
                 return footprint.contains(point) && on_terrain(terrain, point) &&
                        (height < bottom || height > top);
             });
         }});
}

void overlap(const Scene& scene, std::size_t first, std::size_t second, Findings& findings) {
    const VolumeFootprint a(scene.volumes[first]);
    const VolumeFootprint b(scene.volumes[second]);
    const double share = a.area_shared_with(b) / min(a.area(), b.area());
    if (share < 1e-6) return;  // Volumes that only touch, up to rounding.
    findings.push_back(
        {.rule = "volumes-overlap",
         .place = fmt::format("volume.{} and volume.{}", first, second),
         .message = fmt::format("Seen from above they share {} of the smaller. The reference reads the "
                                "first; which one an engine reads is not documented",
                                percent(share)),
         .size = share,
         .unit = "of the smaller volume",
         .fix = "Use one volume over both areas, or move them apart. One entry already stands for a colour "
                "volume and its height volume",
         .picture = [&scene, a, b] {
             return plan_picture(scene.terrain.ground, scene.volumes, region_around({a, b}),
                                 [&](Vec2d point) { return a.contains(point) && b.contains(point); });
         }});
}

/// Bilinear filtering reaches half a texel past a page, and anisotropy A is assumed to reach A / 2.
void page_border(const Scene& scene, std::size_t index, Findings& findings) {
    const int border = scene.volumes[index].border;
    const int needed = 2 * ((scene.anisotropy + 3) / 4);  // Borders are even.
    if (border >= needed) return;
    const std::string filter = scene.anisotropy > 1
                                   ? fmt::format("{}x anisotropic filtering", scene.anisotropy)
                                   : "bilinear filtering";
    findings.push_back(
        {.rule = "border-too-small",
         .place = fmt::format("volume.{}.border", index),
         .message = fmt::format("The border is {} texels, and {} needs {}; seams will show between pages",
                                border, filter, needed),
         .size = static_cast<double>(needed - border),
         .unit = "texels short",
         .fix = fmt::format("Set border = {}", needed)});
}

}  // namespace

void lint_volumes(const Scene& scene, Findings& findings) {
    for (std::size_t index = 0; index < scene.volumes.size(); ++index) {
        height_range(scene, index, findings);
        page_border(scene, index, findings);
        for (std::size_t earlier = 0; earlier < index; ++earlier) overlap(scene, earlier, index, findings);
    }
}

}  // namespace gt
