#pragma once

#include "device/calibrate/bench.hpp"

namespace gt::gl {

/// A pixel's two screen derivatives, in level-0 texels.
struct Footprint {
    Vec2d dx, dy;

    /// Any shape, skew and direction, the longer derivative from 2^least to 2^most texels.
    static Footprint random(Bench& bench, double least, double most);

    double longer_derivative() const;

    /// The ellipse that the unit circle on screen maps to.
    Vec2d major_axis() const;
    double major() const;
    double minor() const;

    /// Appends a quad that has these derivatives, both implicitly and as explicit gradients.
    void append_quad(std::vector<Probe>& probes, Vec2d uv, Vec2d texture_size, double bias = 0) const;
};

}  // namespace gt::gl
