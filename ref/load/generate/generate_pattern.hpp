#pragma once

#include <cstdint>

#include "core/toml/setting.hpp"
#include "load/generate/field.hpp"

/// What the generators are made of. All fields tile, and all randomness comes from pcg3d.
namespace gt {

/// Three numbers in [0, 1) that depend on nothing else.
Vec3d hashed(int x, int y, std::uint32_t seed);

/// 0 at `from` and 1 at `to`, level at both; `from` may be the larger.
inline double rise(double x, double from, double to) { return smoothstep((x - from) / (to - from)); }

struct Fractal {
    int columns = 4;  // Lattice cells of the first octave.
    int rows = 4;
    int octaves = 4;  // Those finer than 3 texels a cell are left out: they would be white noise.
    double gain = 0.5;
    bool ridged = false;  // Each octave is folded about 0 into sharp crests.
};

/// Gradient noise, stretched to span 0 to 1.
Field fractal_field(int side, const Fractal& fractal, std::uint32_t seed);

/// `field` read at positions that wander by up to `reach` of its side.
Field warped(const Field& field, double reach, int cells, std::uint32_t seed);

/// Voronoi cells around jittered lattice points. Distances are in cells.
struct Cells {
    Field centre;  // Distance to the nearest point.
    Field edge;    // How much further the second nearest is.
    Field shade;   // A number in [0, 1) for each cell.
    Field facet;   // A plane with its own tilt in each cell, within about [-1, 1].
};

/// Cell borders wander by up to `wander` cells.
Cells cell_fields(int side, int columns, int rows, double wander, std::uint32_t seed);

/// Smooth value noise in [-1, 1] with features about 1 apart, halving in each further octave.
double solid_noise(Vec3d point, int octaves, std::uint32_t seed);

/// A texture generator's `size`.
int generated_side(const Setting& generator);

}  // namespace gt
