#pragma once

#include <array>
#include <string>
#include <vector>

#include "explain/diagnose/diagnose_gbuffer.hpp"

namespace gt {

using GroundVec = Vec3<double, Ground>;
inline constexpr GroundVec straight_up{0, 0, 1};

/// A capture's pixel, z up whatever the engine's axes are.
struct GBufferPoint {
    int object = 0;  // As in a frame.
    GroundVec position, normal;
    GroundVec facet;  // The unit normal of the geometry, from neighbours' positions; 0 if it has none.
    double size = 0;  // The distance to the nearer of those neighbours.
    Rgb<double> albedo;
    double lit = 0;  // Luminance.

    GroundVec normal_off;  // With the blend off.
    bool blend_shows = false;
};

/// A large or coarsely stored capture is thinned to every n-th pixel.
struct GBuffer {
    int width = 0;
    int height = 0;
    std::vector<GBufferPoint> points;
    bool objects_guessed = false;
    bool has_lit = false;
    bool has_blend_off = false;
    std::size_t not_finite = 0;  // Points left out for a NaN or infinity in their normal or albedo.
    std::vector<std::string> assumptions;

    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
    }

    /// Null off the edge and in the sky.
    const GBufferPoint* surface(int x, int y) const {
        const bool inside = x >= 0 && y >= 0 && x < width && y < height;
        return inside && points[index(x, y)].object != 0 ? &points[index(x, y)] : nullptr;
    }
};

inline constexpr std::array<Pixel, 4> four_neighbours{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

inline constexpr double cos_crease = 0.94;  // Facets more than 20 degrees apart meet in a crease.

GBuffer read_gbuffer(const Image& capture, const GBufferOptions& options);

/// Numbers the objects of a capture that has no `object` layer. Ground is what is wide, smooth and not steep.
void find_objects(GBuffer& gbuffer);

}  // namespace gt
