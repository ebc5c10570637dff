#pragma once

#include <optional>
#include <vector>

#include "explain/diagnose/hypothesis.hpp"
#include "explain/diagnose/sample.hpp"

namespace gt {

/// Where the reference's built-in meshes are mostly ground.
struct MeshBase {
    std::vector<Pixel> pixels;  // A few hundred; none if no base is in view.
    double slope_degrees = 0;   // The mean slope of the ground under them.
    double sun_degrees = 0;     // The sun's mean height above that ground; negative behind it.
};

MeshBase find_base(const Scene& scene, const Image& reference);

/// The capture's base against the reference's. What the capture does not hold, `cause` supplies.
/// Empty if no input changes the brightness much.
std::optional<Darkness> darkness_of_capture(const HypothesisTester& tester, const Scene& scene,
                                            const Hypothesis& cause, const MeshBase& base);

/// The reference's base against the same pixels with the blend and baked occlusion off.
std::optional<Darkness> darkness_of_blend(const HypothesisTester& tester, const Scene& scene,
                                          const MeshBase& base);

/// The share of the base under which the scene's own volumes have drawn nothing.
double undrawn_share(const HypothesisTester& tester, const Scene& scene, const MeshBase& base);

}  // namespace gt
