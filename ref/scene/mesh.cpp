#include "scene/mesh.hpp"

namespace gt {

bool TextureMapping::moves() const {
    return std::array{along_u.x, along_u.y, along_v.x, along_v.y, offset.x, offset.y} !=
           std::array<double, 6>{1, 0, 0, 1, 0, 0};
}

Vec3d MeshGeometry::centre() const {
    if (vertices.empty()) return {};
    Vec3d low = vertices[0].position;
    Vec3d high = low;
    for (const MeshVertex& vertex : vertices) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = min(low[axis], vertex.position[axis]);
            high[axis] = max(high[axis], vertex.position[axis]);
        }
    }
    return (low + high) * 0.5;
}

}  // namespace gt
