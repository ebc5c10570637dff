#include "load/scene/read_volume.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "load/mesh/placement.hpp"

namespace gt {
namespace {

Volume read_volume(const Setting& settings, Space space, const Heightfield& ground) {
    settings.allow({"origin", "size", "yaw", "tile_count", "tile_size", "border", "pool", "storage",
                    "outside_height", "level", "content", "normal_zero", "grid", "level_anisotropy",
                    "level_noise"});
    const auto [lowest, highest] = std::ranges::minmax(ground.heights);
    const double margin = units_per_metre(space);
    const GroundVector usual_origin{0, 0, lowest - margin};
    const GroundVector usual_size{ground.extent.x, ground.extent.y, highest - lowest + 2 * margin};

    Volume volume;
    volume.origin = to_ground(space, settings["origin"].triple(to_world(space, usual_origin)));
    volume.size = to_ground(space, settings["size"].triple(to_world(space, usual_size)));
    for (const Setting& side : settings["size"].entries()) side.positive(1);
    volume.yaw = settings["yaw"].number(0);
    volume.tile_count = settings["tile_count"].power_of_two(volume.tile_count, 1, limits::tile_count);
    volume.tile_size = settings["tile_size"].power_of_two(volume.tile_size, 8, limits::tile_size);
    volume.border = settings["border"].whole(volume.border, 0, std::min(volume.tile_size, 32));
    if (volume.border % 2 != 0) settings["border"].refuse("even, so that a page is a whole number of blocks");
    volume.pool = settings["pool"].whole(volume.pool, 1, limits::pool_pages);
    volume.storage = settings["storage"].choice({"exact", "unorm8", "bc"}, volume.storage);
    volume.clamp_height = settings["outside_height"].choice({"clip", "clamp"}, false);
    volume.stochastic_level = settings["level"].choice({"nearest", "stochastic"}, false);
    // A mask is a channel that our mesh material does not read.
    const int content = settings["content"].choice({"roughness", "specular", "ycocg", "ycocg-mask"}, 0);
    volume.content = std::min(PageContent{content}, PageContent::ycocg);
    volume.normal_zero = settings["normal_zero"].number(volume.normal_zero, 127, 127.5);
    volume.rounded_grid = settings["grid"].choice({"floor", "round"}, false);
    volume.level_anisotropy = settings["level_anisotropy"].whole(volume.level_anisotropy, 1, 16);
    volume.level_noise = settings["level_noise"].number(volume.level_noise, 0, 1);
    return volume;
}

}  // namespace

std::vector<Volume> read_volumes(const Setting& list, Space space, const Heightfield& ground) {
    std::vector<Volume> volumes;
    for (const Setting& entry : list.entries()) {
        if (volumes.size() == limits::volumes) {
            entry.fail(fmt::format("is one too many; a scene has at most {} volumes", limits::volumes));
        }
        volumes.push_back(read_volume(entry, space, ground));
    }
    return volumes;
}

}  // namespace gt
