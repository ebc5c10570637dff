#include "render/raster/projection.hpp"

namespace gt {

Projection::Projection(const Camera& camera, const Tolerances* tolerances) : camera_(camera) {
    const double shift = camera.d3d9_pixel_centre ? 0.5 : 0.0;
    const Vec2d focal{camera.width / 2.0 / camera.half_extent.x, camera.height / 2.0 / camera.half_extent.y};
    centre_ = {camera.width / 2.0 + shift, camera.height / 2.0 + shift};
    x_axis_ = camera.right * focal.x;
    y_axis_ = camera.up * -focal.y;
    front_sign_ = dot(cross(camera.right, camera.up), camera.forward) > 0 ? 1 : -1;
    if (tolerances == nullptr) return;

    // Even a device with no error is not snapped as we are, so it always gets some margin.
    float_error_ = max(tolerances->float_ulps, 1e-3) * float_unit;
    camera_size_ = max(max(abs(camera.position.x), abs(camera.position.y)), abs(camera.position.z));
    const double our_snap = 0.5 / subpixels;
    snap_reach_ = our_snap + tolerances->snap_pixels + float_error_ * max(camera.width, camera.height);
    // In perspective, an error in depth also moves a vertex, most at the frame's edge.
    const double edge = camera.orthographic ? 0 : max(camera.half_extent.x, camera.half_extent.y);
    pixels_per_unit_ = max(focal.x, focal.y) * (1 + edge);
    // A perspective depth buffer holds about 1 - near / w in 24 bits; OpenGL's spans twice that range first.
    depth_step_ = camera.orthographic ? 0 : 2 * float_error_ / camera.near_plane;
}

Vec3d Projection::unproject(const ClipVertex& v) const {
    const double q = camera_.orthographic ? 1 / v.w : 1;
    return camera_.position + x_axis_ * ((v.x - centre_.x * v.w) * q / dot(x_axis_, x_axis_)) +
           y_axis_ * ((v.y - centre_.y * v.w) * q / dot(y_axis_, y_axis_)) +
           camera_.forward * (camera_.orthographic ? -v.nearness * q : v.w);
}

}  // namespace gt
