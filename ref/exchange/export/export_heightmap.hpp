#pragma once

#include "exchange/export/export_folder.hpp"

namespace gt {

/// What to type into Unreal's landscape import, in centimetres: a sample v stands at
/// location.z + scale.z * (v - 32768) / 128, and vertices are scale.x and scale.y apart.
struct LandscapeFigures {
    Vec3d location;
    Vec3d scale;
    double largest_rounding = 0;
    Vec2d height_range;  // What the samples 0 and 65535 stand for, in the scene's units.
};

/// heightmap.r16, and the heightmap.json that gives Unreal its size.
LandscapeFigures export_heightmap(const Scene& scene, ExportFolder& folder);

}  // namespace gt
