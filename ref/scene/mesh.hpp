#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/math/vec.hpp"
#include "scene/shader.hpp"
#include "texture/texture.hpp"

namespace gt {

/// In world space. The three directions are unit; the bitangent runs along +v, down the image.
struct MeshVertex {
    Vec3d position, normal, tangent, bitangent;
    Vec2d uv;
};

/// Wound so that cross(b - a, c - a) points out of the front face, in either space and under any transform.
struct MeshGeometry {
    std::vector<MeshVertex> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;

    /// The middle of the bounding box.
    Vec3d centre() const;
};

/// The mesh master material's blend parameters.
struct Blend {
    bool enabled = false;
    double fade_start = 5;
    double fade_range = 200;
    Rgb<double> tint{1, 1, 1};
    double noise_tile = 0.005;
    double noise_strength = 0.6;
    bool noise_unknown = false;     // Frames still use our noise; bounds cover all of [-1, 1].
    bool tint_ground_only = false;  // mix(mesh, tint * ground, a) in place of tint * mix(mesh, ground, a).
    bool smoothstep = false;        // The mask is smoothstep(0, 1, m) before the noise.
};

/// Where one of a mesh's textures is read, given the vertices' (u, v).
struct TextureMapping {
    Vec2d along_u{1, 0}, along_v{0, 1}, offset;
    std::array<Address, 2> address{};

    template <class Real>
    Vec2<Real> step(const Vec2<Real>& uv) const {
        return {uv.x * along_u.x + uv.y * along_v.x, uv.x * along_u.y + uv.y * along_v.y};
    }
    bool moves() const;
    bool is_plain() const { return !moves() && address == std::array<Address, 2>{}; }
};

struct MeshMappings {
    TextureMapping base_color, normal, orm;
};

/// Triangles that share one material. No texture is null.
struct Mesh {
    std::string name;
    int object = 2;  // In the `object` layer. The materials of one file are meshes with the same number.
    std::shared_ptr<const MeshGeometry> geometry;
    bool two_sided = false;  // Back faces are drawn, with the front's normals.
    ShaderPasses shader;     // If there is one, the material below is not drawn.
    TexturePtr base_color;
    TexturePtr normal;
    bool green_up = false;
    TexturePtr orm;
    double roughness_value = 1;
    bool occlusion = false;
    Blend blend;
    MeshMappings mappings;
    double normal_strength = 1;  // Multiplies the mapped normal's x and y, after its z is rebuilt.
    SamplerOverrides samplers;
};

}  // namespace gt
