#include "render/draw/recorded.hpp"

#include <cmath>

#include "render/frame_image.hpp"

namespace gt {

namespace {

DepthLine depth_line(const DrawTarget& target) {
    const auto [first, last] = target.depth_range;
    return target.lower_clip_z_wins() ? DepthLine{last, first - last} : DepthLine{first, last - first};
}

}  // namespace

std::vector<ClipVertex> place_recorded(const ClipVertices& draw, const DrawTarget& target,
                                       const Projection& projection) {
    const auto [left, top, width, height] = draw.viewport;
    const double depth_step = std::ldexp(1.0, -target.depth_bits) / abs(depth_line(target).scale);
    std::vector<ClipVertex> placed(draw.rows.size() / draw.columns);
    for (std::size_t i = 0; i < placed.size(); ++i) {
        const auto [x, y, z, w] = draw.position(i);
        const double from_zero = target.clip_from_zero ? z : 0.5 * (z + w);
        ClipVertex& clip = placed[i];
        clip = {left * w + 0.5 * width * (x + w), top * w + 0.5 * height * (y + w), w};
        clip.nearness = target.lower_clip_z_wins() ? w - from_zero : from_zero;
        clip.depth = projection.camera().near_plane + (w - clip.nearness);
        if (!projection.has_tolerances()) continue;
        clip.error = projection.float_error(projection.unproject(clip));
        clip.nearness_error = depth_step * abs(w);
    }
    return placed;
}

DepthLine depth_line(const Scene& scene, double range) {
    const Camera& camera = scene.camera;
    if (camera.orthographic) return {camera.near_plane * (-1 / range), -1 / range};
    const auto [start, scale] = depth_line(*scene.target);
    return {start, scale * camera.near_plane};
}

Hidden is_hidden(const ClipVertices& draw, const DrawTarget& target, const ScreenTriangle& triangle,
                 const Projection& projection, Pixel pixel) {
    const auto [left, top, right, bottom] = draw.scissor;
    if (pixel.x < left || pixel.y < top || pixel.x >= right || pixel.y >= bottom) return Hidden::surely;

    if (target.depth_test == DepthTest::none || target.depth_before.empty()) return Hidden::no;
    if (projection.has_tolerances() && triangle.is_sliver()) return Hidden::maybe;

    const auto [start, scale] = depth_line(target);
    const double stored =
        target.depth_before[static_cast<std::size_t>(pixel.y) * projection.camera().width + pixel.x];
    const auto& [v0, v1, v2] = triangle.vertices;
    const ScreenPlane plane = triangle.plane(v0.nearness, v1.nearness, v2.nearness);
    const Vec2d at = Vec2d{pixel.x + 0.5, pixel.y + 0.5} - triangle.origin();
    const double lead = plane.at(at.x, at.y) - (stored - start) / scale;
    const double doubt = plane.slope() * triangle.spread() * triangle.reach + projection.depth_step() +
                         triangle.nearness_error * triangle.plane(v0.q, v1.q, v2.q).at(at.x, at.y);
    return lead >= doubt ? Hidden::no : lead < -doubt ? Hidden::surely : Hidden::maybe;
}

Backdrop::Backdrop(const FrameLayout& layout, const Scene& scene)
    : sky_(sky_values(layout, scene.light)), before_(sky_.size()), width_(scene.camera.width) {
    const DrawTarget* target = scene.target.get();
    for (std::size_t c = 0; c < before_.size(); ++c) {
        if (const Channel* channel = target->before.find(layout.channels()[c]))
            before_[c] = channel->values.data();
        const auto take = [&](std::string_view name, const Plane& plane, double cleared) {
            if (layout.channels()[c] != name) return;
            before_[c] = plane.empty() ? nullptr : plane.data();
            sky_[c] = cleared;
        };
        take(DrawTarget::depth_channel, target->depth_before, target->depth_at(0));
        take(DrawTarget::stencil_channel, target->stencil_before, 0);
    }
}

}  // namespace gt
