#pragma once

#include <array>
#include <cstdlib>

/// The faces of a cube map (Vulkan, "Cube Map Face Selection").
namespace gt {

/// The axes of a direction that run across a face, down it and out of it, with their signs.
struct CubeFace {
    std::array<std::size_t, 3> axis;
    std::array<int, 3> sign;

    template <class T>
    std::array<T, 3> to_face(const T& x, const T& y, const T& z) const {
        const std::array<T, 3> direction{x, y, z};
        std::array<T, 3> result;
        for (std::size_t k = 0; k < 3; ++k)
            result[k] = sign[k] > 0 ? direction[axis[k]] : -direction[axis[k]];
        return result;
    }
};

inline constexpr std::array<CubeFace, 6> cube_faces{{{{2, 1, 0}, {-1, -1, 1}},
                                                     {{2, 1, 0}, {1, -1, -1}},
                                                     {{0, 2, 1}, {1, 1, 1}},
                                                     {{0, 2, 1}, {1, -1, -1}},
                                                     {{0, 1, 2}, {1, -1, 1}},
                                                     {{0, 1, 2}, {-1, -1, -1}}}};

/// A tie goes to z, then y.
template <class T>
int face_towards(T x, T y, T z) {
    if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y)) return z < 0 ? 5 : 4;
    if (std::abs(y) >= std::abs(x)) return y < 0 ? 3 : 2;
    return x < 0 ? 1 : 0;
}

struct CubeTexel {
    int x, y, face;
};

/// The texel that lies one step over one edge of a face. In half texels from the cube's centre, that step
/// ends at size + 1 along the edge's axis; folded down, it is at size there and at size - 1 on the old
/// face's.
inline CubeTexel over_the_edge(const CubeTexel& texel, int size) {
    const CubeFace& from = cube_faces[texel.face];
    const std::array<int, 3> place{2 * texel.x + 1 - size, 2 * texel.y + 1 - size, size - 1};
    std::array<int, 3> direction{};
    for (std::size_t k = 0; k < 3; ++k) direction[from.axis[k]] = from.sign[k] * place[k];
    const int face = face_towards(direction[0], direction[1], direction[2]);
    const auto to = cube_faces[face].to_face(direction[0], direction[1], direction[2]);
    return {(to[0] + size - 1) / 2, (to[1] + size - 1) / 2, face};
}

}  // namespace gt
