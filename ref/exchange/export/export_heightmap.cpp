#include "exchange/export/export_heightmap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "image/formats/little_endian.hpp"
#include "load/mesh/placement.hpp"

namespace gt {
namespace {

/// A landscape is made of whole components, each of one or 2 x 2 sections of these many quads a side.
bool fits_components(const Heightfield& ground) {
    return std::ranges::any_of(std::array{7, 15, 31, 63, 127, 255}, [&](int quads) {
        return (ground.columns - 1) % quads == 0 && (ground.rows - 1) % quads == 0;
    });
}

}  // namespace

LandscapeFigures export_heightmap(const Scene& scene, ExportFolder& folder) {
    const Heightfield& ground = scene.terrain.ground;
    const double cm = 100 / units_per_metre(scene.space);
    const auto [lowest, highest] = std::ranges::minmax(ground.heights);
    constexpr double default_step_cm = 100.0 / 128;
    const double step = highest > lowest ? (highest - lowest) / 65535 : default_step_cm / cm;

    LandscapeFigures figures{{0, 0, cm * (lowest + 32768 * step)},
                             {cm * ground.extent.x / (ground.columns - 1),
                              cm * ground.extent.y / (ground.rows - 1), cm * 128 * step}};
    figures.height_range = {lowest, lowest + 65535 * step};
    Bytes samples(2 * ground.heights.size());
    for (std::size_t i = 0; i < ground.heights.size(); ++i) {
        const double code = std::round((ground.heights[i] - lowest) / step);
        store_le(&samples[2 * i], static_cast<std::uint16_t>(code));
        figures.largest_rounding =
            max(figures.largest_rounding, cm * abs(lowest + code * step - ground.heights[i]));
    }
    folder.write("heightmap.r16", samples);
    // "bbp" is the spelling in Epic's Landscape Technical Guide.
    folder.write("heightmap.json", fmt::format("{{\"width\": {}, \"height\": {}, \"bbp\": 16}}\n",
                                               ground.columns, ground.rows));
    if (!fits_components(ground)) {
        folder.note(fmt::format(
            "{} x {} vertices are not a whole number of Unreal's landscape components; import with padding, "
            "not resampling, or use a size such as 127, 253, 505 or 1009",
            ground.columns, ground.rows));
    }
    return figures;
}

}  // namespace gt
