#include "device/view.hpp"

namespace gt::gl {
namespace {

Plane3 combine(double a, const Plane3& p, double b, const Plane3& q) {
    return {p.gradient * a + q.gradient * b, p.constant * a + q.constant * b};
}

}  // namespace

void Box::add(const Vec3d& point) {
    for (int axis = 0; axis < 3; ++axis) {
        low[axis] = min(low[axis], point[axis]);
        high[axis] = max(high[axis], point[axis]);
    }
}

double Plane3::greatest(const Box& box) const {
    Vec3d corner;
    for (int axis = 0; axis < 3; ++axis) corner[axis] = gradient[axis] > 0 ? box.high[axis] : box.low[axis];
    return at(corner);
}

View::View(const Vec3d& origin, const std::array<Plane3, 4>& clip) : clip_(clip) {
    for (int axis = 0; axis < 3; ++axis) origin_[axis] = static_cast<float>(origin[axis]);
}

View View::of_camera(const Camera& camera, const Box& everything, bool depth_from_zero) {
    const auto along = [&](const Vec3d& axis) { return Plane3::through(camera.position, 0, axis); };
    const Plane3 one{{}, 1};
    const Plane3 depth = along(camera.forward);
    const Plane3 w = camera.orthographic ? one : depth;

    // z / w falls from 1 at the near plane to 0 at infinity or, if orthographic, well past everything.
    const double range = 2 * max(depth.greatest(everything) - camera.near_plane, 1.0);
    Plane3 z = camera.orthographic ? combine(1 + camera.near_plane / range, one, -1 / range, depth)
                                   : Plane3{{}, camera.near_plane};
    if (!depth_from_zero) z = combine(2, z, -1, w);

    const double shift = camera.d3d9_pixel_centre ? 1 : 0;  // Half a pixel is 1 / size in clip space.
    const Plane3 x = combine(1 / camera.half_extent.x, along(camera.right), shift / camera.width, w);
    const Plane3 y = combine(-1 / camera.half_extent.y, along(camera.up), shift / camera.height, w);
    return {camera.position, {x, y, z, w}};
}

View View::turned_over() const {
    return {origin_, {clip_[0], combine(-1, clip_[1], 0, {}), clip_[2], clip_[3]}};
}

View View::with_rising_depth(const Camera& camera, double orthographic_range) const {
    const Plane3 past_near = Plane3::through(camera.position, -camera.near_plane, camera.forward);
    const double scale = camera.orthographic ? 1 / orthographic_range : 1;
    return {origin_, {clip_[0], clip_[1], combine(scale, past_near, 0, {}), clip_[3]}};
}

Uniform View::relative(const Plane3& plane) const {
    return {plane.gradient.x, plane.gradient.y, plane.gradient.z, plane.at(origin_)};
}

Uniforms View::uniforms() const {
    Uniform matrix;
    for (std::size_t i = 0; i < 16; ++i) matrix.numbers.push_back(relative(clip_[i % 4]).numbers[i / 4]);
    return {{"origin", origin_}, {"offset_to_clip", matrix}};
}

Uniform View::clip_to_offset(const Camera& camera, double depth_range, bool upright) {
    const double shift = camera.d3d9_pixel_centre ? 1 : 0;
    const Vec3d per_x = camera.right * camera.half_extent.x;
    const Vec3d per_row = camera.up * -camera.half_extent.y;
    const Vec3d per_z = camera.forward * (!camera.orthographic ? 0 : upright ? depth_range / 2 : depth_range);
    const Vec3d per_w =
        (per_x * (1.0 / camera.width) + per_row * (1.0 / camera.height)) * -shift +
        camera.forward * (camera.orthographic ? camera.near_plane + (upright ? depth_range / 2 : 0) : 1);
    Uniform matrix;
    for (const Vec3d& column : {per_x, upright ? -per_row : per_row, per_z, per_w})
        matrix.numbers.insert(matrix.numbers.end(), {column.x, column.y, column.z, 0});
    return matrix;
}

bool View::may_show(const Box& box) const {
    constexpr double margin = 1.05;  // Far more than float32 can move a vertex.
    for (const double side : {-1.0, 1.0}) {
        if (combine(margin, clip_[3], side, clip_[0]).greatest(box) < 0) return false;
        if (combine(margin, clip_[3], side, clip_[1]).greatest(box) < 0) return false;
    }
    return true;
}

}  // namespace gt::gl
