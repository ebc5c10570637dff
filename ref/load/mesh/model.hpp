#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "scene/mesh.hpp"

namespace gt {

class Assets;

/// Reads one of a file's own textures. It is called only if the scene gives no other.
using TextureLoader = std::function<TexturePtr(bool srgb)>;
TextureLoader file_texture_loader(Assets& assets, std::filesystem::path folder, std::string name);
TextureLoader embedded_texture_loader(Assets& assets, std::string name, Bytes bytes);

/// Triangles that share a material, with every node transform applied. y is up and the unit is the metre.
struct ModelPart {
    std::string material;
    MeshGeometry geometry;
    bool two_sided = false;
    bool has_uvs = true;
    Texel colour_factor{0.5, 0.5, 0.5, 1};
    double roughness_factor = 0.8;
    TextureLoader base_color, normal, roughness, occlusion;  // Each may be empty.
    int roughness_channel = 1;
    MeshMappings mappings;
    double normal_strength = 1;
    std::set<std::string> unapplied;  // What the material asks for and our mesh material cannot do.
};

struct Model {
    std::vector<ModelPart> parts;
};

/// glTF, GLB, OBJ or FBX.
Model read_model(const std::filesystem::path& file, Assets& assets);

/// Where an affine map takes the three axes and the origin.
struct Transform {
    Vec3d x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin;

    Vec3d direction(const Vec3d& v) const { return x * v.x + y * v.y + z * v.z; }
    Transform after(const Transform& first) const {
        return {direction(first.x), direction(first.y), direction(first.z), direction(first.origin) + origin};
    }
};

/// Adds `geometry` to `target`, moved. A mirroring transform reverses the winding, so fronts stay fronts.
void append_transformed(MeshGeometry& target, const MeshGeometry& geometry, const Transform& transform);

/// Gives each triangle its own vertices and its own normal, as glTF asks of a mesh without normals.
void make_faceted(MeshGeometry& geometry);

/// Tangents along +u and bitangents along +v. A vertex on a seam between mirrored halves is split.
void generate_tangents(MeshGeometry& geometry, const TextureMapping& normal_map = {});

/// Whether two textures are read at the same coordinates.
bool same_transform(const TextureMapping& a, const TextureMapping& b);

/// A transform that all of a part's textures share goes into its vertices, where a scene's own textures and
/// shaders meet it too. Quantised files keep their coordinates' scale in one.
void apply_shared_transform(ModelPart& part);

}  // namespace gt
