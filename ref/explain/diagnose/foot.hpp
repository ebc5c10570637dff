#pragma once

#include <optional>
#include <vector>

#include "explain/diagnose/gbuffer.hpp"

namespace gt {

/// Where a mesh's normals have gone from the ground's, by least squares: 1 is all the way.
struct NormalPull {
    double to_mesh = 0;   // Towards the mesh's own facets.
    double to_up = 0;     // Towards straight up, which is where a tangent-space normal points.
    double up_error = 0;  // The standard error of to_up; large on flat ground.
};

/// One mesh, measured against the ground beside it. The foot is its pixels that touch the ground.
struct Foot {
    std::size_t contacts = 0;
    double slope_degrees = 0;
    double normal_gap_degrees = 0;  // Between the mean normals of foot and ground.
    NormalPull pull;
    double cleared_normals = 0;  // The share of the foot whose normal is that of an empty page.
    double cleared_pages = 0;    // The share that has that normal and is black too.
    double short_normals = 0;    // The share of the whole mesh whose normal is not of unit length.
    double blend_shows = 0;      // The share of the foot that differs with the blend off.

    Rgb<double> colour, ground_colour;
    double darkest =
        0;  // The foot's darkest tenth, over what a second sRGB decoding would leave of the ground.
    double lit = 0, ground_lit = 0;

    /// The steep part of the mesh's upper reaches.
    struct Top {
        NormalPull pull, pull_off;
        double upness = 0;  // The mean z of its normals.
        Rgb<double> colour;
        double lit = 0;
    };
    std::optional<Top> top;
};

/// Meshes that are large enough on screen to judge, longest contact first.
std::vector<Foot> measure_feet(const GBuffer& gbuffer);

}  // namespace gt
