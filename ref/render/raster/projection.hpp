#pragma once

#include <cmath>
#include <cstdint>

#include "core/math/interval.hpp"
#include "scene/camera.hpp"
#include "texture/tolerances.hpp"

namespace gt {

/// Vertices snap to 1/256 pixel (D3D11.3 15.16).
inline constexpr int subpixel_bits = 8;
inline constexpr int subpixels = 1 << subpixel_bits;

/// Inside this many pixels of the origin a position fits 16.8 fixed point, and needs no clipping.
inline constexpr double guard_band = 32000;

struct ClipVertex {
    double x = 0, y = 0, w = 1;  // The pixel position is (x / w, y / w).
    double depth = 0;
    double error = 0;  // How far float32 may move the vertex, in world units.

    double nearness = 1;        // Over w, the greater wins the depth test.
    double nearness_error = 0;  // That of a user's vertex stage.
};

struct ScreenVertex {
    std::int32_t x = 0, y = 0;  // In subpixels.
    double q = 1;               // 1 / w.
    double nearness = 0;        // Linear across the screen; the greater wins the depth test.
};

struct ProjectedVertex {
    ClipVertex clip;
    ScreenVertex screen;   // Set if no bit of `outside` is.
    unsigned outside = 0;  // One bit for each clip plane.
};

/// A camera as the rasterizer uses it, with what a device may do differently.
class Projection {
public:
    static constexpr int clip_planes = 6;

    /// With no tolerances, every margin is 0.
    explicit Projection(const Camera& camera, const Tolerances* tolerances = nullptr);

    const Camera& camera() const { return camera_; }
    bool has_tolerances() const { return float_error_ > 0; }

    ProjectedVertex project(const Vec3d& point) const {
        const Vec3d d = point - camera_.position;
        const double depth = dot(d, camera_.forward);
        const double w = camera_.orthographic ? 1 : depth;
        return project(ClipVertex{centre_.x * w + dot(d, x_axis_), centre_.y * w + dot(d, y_axis_), w, depth,
                                  float_error(point), camera_.orthographic ? -depth : 1});
    }

    ProjectedVertex project(const ClipVertex& clip) const {
        ProjectedVertex vertex{clip};
        for (int plane = 0; plane < clip_planes; ++plane) {
            vertex.outside |= (distance(vertex.clip, plane) >= 0 ? 0U : 1U) << static_cast<unsigned>(plane);
        }
        if (vertex.outside == 0) vertex.screen = snap(vertex.clip);
        return vertex;
    }

    /// The point that the camera sees there.
    Vec3d unproject(const ClipVertex& v) const;

    /// How far float32 may move a point on its way to the screen.
    double float_error(const Vec3d& point) const {
        return float_error_ * max(max(abs(point.x), abs(point.y)), max(abs(point.z), camera_size_));
    }

    /// The camera's own vertices never reach the far plane; those of a user's vertex stage may.
    void set_far_depth(double depth) { far_nearness_ = camera_.orthographic ? -depth : 0; }

    /// Positive inside.
    double distance(const ClipVertex& v, int plane) const {
        if (plane == 0) return v.depth - camera_.near_plane;
        if (plane == 5) return v.nearness - far_nearness_ * v.w;
        const double side = plane < 3 ? v.x : v.y;
        return guard_band * v.w + (plane % 2 == 0 ? -side : side);
    }

    /// To the nearest subpixel, ties to even (D3D11.3 3.2.4.1).
    static ScreenVertex snap(const ClipVertex& v) {
        const double q = 1 / v.w;
        return {static_cast<std::int32_t>(std::lrint(v.x * q * subpixels)),
                static_cast<std::int32_t>(std::lrint(v.y * q * subpixels)), q, v.nearness * q};
    }

    /// The sign of a front face's screen area.
    int front_sign() const { return front_sign_; }

    /// A device's vertex may lie snap_reach() + error * pixels_per_unit() * q pixels from ours, on each axis.
    double snap_reach() const { return snap_reach_; }
    double pixels_per_unit() const { return pixels_per_unit_; }

    /// Differences in nearness that the depth buffer may not resolve.
    double depth_step() const { return depth_step_; }

private:
    Camera camera_;
    Vec2d centre_;
    Vec3d x_axis_, y_axis_;
    int front_sign_ = 1;
    double far_nearness_ = -1e100;
    double camera_size_ = 0;
    double float_error_ = 0;
    double snap_reach_ = 0;
    double pixels_per_unit_ = 0;
    double depth_step_ = 0;
};

}  // namespace gt
