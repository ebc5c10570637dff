#include "render/rvt/page_grid.hpp"

#include <bit>
#include <limits>
#include <numbers>

namespace gt {

PageGrid::PageGrid(const Volume& volume) : volume_(volume) {
    const auto u = volume.u_axis() * (1 / volume.size.x);
    const auto v = volume.v_axis() * (1 / volume.size.y);
    u_axis_ = {u.x, u.y};
    v_axis_ = {v.x, v.y};

    const auto pages_along = [&](double side) {
        const double share = side / max(volume.size.x, volume.size.y);
        // round(x) is floor(x + 1/2), and half a level is a factor of the root of 2.
        const double wanted = volume.tile_count * share / (volume.rounded_grid ? std::numbers::sqrt2 : 1);
        return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(wanted))));
    };
    columns_ = pages_along(volume.size.x);
    rows_ = pages_along(volume.size.y);
    top_level_ = std::countr_zero(static_cast<unsigned>(volume.tile_count));
}

Camera PageGrid::camera(const PageId& page, Space space) const {
    const Vec2d texel{volume_.size.x / resolution(page.level).x, volume_.size.y / resolution(page.level).y};
    const auto centre = volume_.origin +
                        volume_.u_axis() * ((page.column + 0.5) * volume_.tile_size * texel.x) +
                        volume_.v_axis() * ((page.row + 0.5) * volume_.tile_size * texel.y);
    return {.width = page_side(),
            .height = page_side(),
            .position = to_world(space, centre),
            .right = to_world(space, volume_.u_axis()),
            .up = to_world(space, -volume_.v_axis()),
            .forward = to_world(space, Vec3<double, Ground>{0, 0, -1}),
            .orthographic = true,
            .half_extent = {page_side() * texel.x / 2, page_side() * texel.y / 2},
            .near_plane =
                std::numeric_limits<double>::lowest()};  // The height range is applied a texel at a time.
}

}  // namespace gt
