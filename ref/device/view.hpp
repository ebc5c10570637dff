#pragma once

#include <array>

#include "device/uniforms.hpp"
#include "scene/camera.hpp"

namespace gt::gl {

struct Box {
    Vec3d low{1e300, 1e300, 1e300};
    Vec3d high{-1e300, -1e300, -1e300};

    void add(const Vec3d& point);
};

/// An affine function of world position.
struct Plane3 {
    Vec3d gradient;
    double constant = 0;

    /// The one that has `value` at `point`.
    static Plane3 through(const Vec3d& point, double value, const Vec3d& gradient) {
        return {gradient, value - dot(gradient, point)};
    }
    double at(const Vec3d& point) const { return dot(gradient, point) + constant; }
    double greatest(const Box& box) const;
};

/// Where vertices land. Clip-space y grows down the image, and z towards the viewer.
class View {
public:
    /// `clip` gives x, y, z and w. Positions are interpolated relative to `origin`.
    View(const Vec3d& origin, const std::array<Plane3, 4>& clip);

    /// `everything` holds all that will be drawn.
    static View of_camera(const Camera& camera, const Box& everything, bool depth_from_zero);

    /// The same with clip-space y growing up the image.
    View turned_over() const;

    /// The camera's view with the window depth of scene_values.hpp, which grows away from the viewer.
    View with_rising_depth(const Camera& camera, double orthographic_range) const;

    const Vec3d& origin() const { return origin_; }

    /// `origin` and `offset_to_clip`.
    Uniforms uniforms() const;

    /// From a vertex stage's clip position, as we rasterize it, to the point that the camera sees there, less
    /// the camera's position. `depth_range` is that of an orthographic camera.
    static Uniform clip_to_offset(const Camera& camera, double depth_range, bool upright);

    /// A plane as the shader needs it, over v_offset.
    Uniform relative(const Plane3& plane) const;

    bool may_show(const Box& box) const;
    double distance_to(const Box& box) const { return length((box.low + box.high) * 0.5 - origin_); }

private:
    Vec3d origin_;  // As float32 holds it.
    std::array<Plane3, 4> clip_;
};

}  // namespace gt::gl
