#pragma once

#include <vector>

#include "image/frame.hpp"
#include "render/raster/cover.hpp"
#include "scene/draw.hpp"

/// The fixed stages around a draw whose vertices are in clip space: viewport, scissor and depth test.
namespace gt {

std::vector<ClipVertex> place_recorded(const ClipVertices& draw, const DrawTarget& target,
                                       const Projection& projection);

/// A window depth is start + scale * nearness.
struct DepthLine {
    double start = 0, scale = 0;
};

/// `range` is that of an orthographic camera.
DepthLine depth_line(const Scene& scene, double range);

enum class Hidden { no, maybe, surely };

/// By the scissor, or by what was drawn before the scene's draws.
Hidden is_hidden(const ClipVertices& draw, const DrawTarget& target, const ScreenTriangle& triangle,
                 const Projection& projection, Pixel pixel);

/// What a pixel holds where no triangle shows: the sky, or what the draws' target held.
class Backdrop {
public:
    Backdrop(const FrameLayout& layout, const Scene& scene);

    std::size_t channels() const { return sky_.size(); }
    double at(std::size_t channel, const Fragment& pixel) const {
        return before_[channel] == nullptr ? sky_[channel] : before_[channel][pixel.y * width_ + pixel.x];
    }

private:
    std::vector<double> sky_;
    std::vector<const float*> before_;
    std::size_t width_;
};

}  // namespace gt
