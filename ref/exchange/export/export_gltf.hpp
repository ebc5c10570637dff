#pragma once

#include "exchange/export/export_folder.hpp"

namespace gt {

/// scene.gltf and scene.bin: the meshes where they stand, their materials and the camera; y up, in metres.
void export_gltf(const Scene& scene, ExportFolder& folder);

/// terrain.gltf and terrain.bin: the triangles that we draw. False, with a note, if they are too many.
bool export_terrain_gltf(const Scene& scene, ExportFolder& folder);

}  // namespace gt
