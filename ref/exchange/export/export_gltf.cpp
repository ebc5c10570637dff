#include "exchange/export/export_gltf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/json.hpp"
#include "load/mesh/placement.hpp"

namespace gt {
namespace {

Vec3d gltf_direction(Space space, const Vec3d& v) { return to_world(Space::faf, to_ground(space, v)); }
Vec3d gltf_position(Space space, const Vec3d& v) {
    return gltf_direction(space, v) * (1 / units_per_metre(space));
}

std::array<float, 3> as_floats(const Vec3d& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

class GltfWriter {
public:
    GltfWriter(const Scene& scene, ExportFolder& folder) : space_(scene.space), folder_(folder) {
        root_["asset"] = {{"version", "2.0"}, {"generator", "groundtruth"}};
        root_["scene"] = 0;
        root_["scenes"][0]["name"] = scene.name;
    }

    void add_camera(const Camera& camera) {
        const double metres = 1 / units_per_metre(space_);
        Json lens{{"znear", camera.near_plane * metres}};
        if (camera.orthographic) {
            lens["xmag"] = camera.half_extent.x * metres;
            lens["ymag"] = camera.half_extent.y * metres;
            lens["zfar"] =
                camera.near_plane * metres + 1e5;  // We have no far plane, but glTF needs one here.
        } else {
            lens["yfov"] = atan2_degrees(camera.half_extent.y, 1) * std::numbers::pi / 90;
            lens["aspectRatio"] = camera.half_extent.x / camera.half_extent.y;
        }
        const char* type = camera.orthographic ? "orthographic" : "perspective";
        Json matrix;  // Column by column. A glTF camera looks down its own -z.
        for (const Vec3d& axis : {camera.right, camera.up, -camera.forward}) {
            const Vec3d v = gltf_direction(space_, axis);
            for (const double value : {v.x, v.y, v.z, 0.0}) matrix.push_back(value);
        }
        const Vec3d eye = gltf_position(space_, camera.position);
        for (const double value : {eye.x, eye.y, eye.z, 1.0}) matrix.push_back(value);
        add_node({{"name", "camera"},
                  {"camera", append("cameras", {{"type", type}, {type, lens}})},
                  {"matrix", matrix}});
    }

    void add_mesh(const Mesh& mesh, const std::string& name) {
        // Vertices are floats, so they are kept near the origin and the node says where they stand.
        const Vec3d centre = gltf_position(space_, mesh.geometry->centre());
        Json primitive = add_geometry(*mesh.geometry, centre);
        primitive["material"] = add_material(mesh, name);
        const std::size_t index =
            append("meshes", {{"name", name}, {"primitives", Json::array({primitive})}});
        add_node({{"name", name}, {"mesh", index}, {"translation", {centre.x, centre.y, centre.z}}});
    }

    void add_terrain(const MeshGeometry& geometry) {
        const Json primitives = Json::array({add_geometry(geometry, {})});
        add_node({{"name", "terrain"},
                  {"mesh", append("meshes", {{"name", "terrain"}, {"primitives", primitives}})}});
    }

    void finish(const std::string& stem) {
        if (!buffer_.empty()) {
            folder_.write(stem + ".bin", buffer_);
            append("buffers", {{"uri", stem + ".bin"}, {"byteLength", buffer_.size()}});
        }
        folder_.write(stem + ".gltf", json_text(root_));
    }

private:
    std::size_t append(const char* list, Json entry) {
        root_[list].push_back(std::move(entry));
        return root_[list].size() - 1;
    }

    void add_node(Json node) {
        const std::size_t index = append("nodes", std::move(node));
        root_["scenes"][0]["nodes"].push_back(index);
    }

    template <class Element>
    std::size_t add_accessor(const std::vector<Element>& elements, const char* type) {
        constexpr bool indices = std::is_integral_v<Element>;
        const std::size_t size = elements.size() * sizeof(Element);
        const std::size_t view = append("bufferViews", {{"buffer", 0},
                                                        {"byteOffset", buffer_.size()},
                                                        {"byteLength", size},
                                                        {"target", indices ? 34963 : 34962}});
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(elements.data());
        buffer_.insert(buffer_.end(), bytes, bytes + size);
        return append("accessors", {{"bufferView", view},
                                    {"componentType", indices ? 5125 : 5126},
                                    {"count", elements.size()},
                                    {"type", type}});
    }

    Json add_geometry(const MeshGeometry& geometry, const Vec3d& centre) {
        std::vector<std::array<float, 3>> positions;
        std::vector<std::array<float, 3>> normals;
        std::vector<std::array<float, 4>> tangents;
        std::vector<std::array<float, 2>> uvs;
        for (const MeshVertex& vertex : geometry.vertices) {
            const Vec3d normal = gltf_direction(space_, vertex.normal);
            const Vec3d tangent = gltf_direction(space_, vertex.tangent);
            // glTF's bitangent, w * cross(normal, tangent), runs up the image; ours runs down it.
            const bool mirrored = dot(cross(normal, tangent), gltf_direction(space_, vertex.bitangent)) > 0;
            const auto [x, y, z] = as_floats(tangent);
            positions.push_back(as_floats(gltf_position(space_, vertex.position) - centre));
            normals.push_back(as_floats(normal));
            tangents.push_back({x, y, z, mirrored ? -1.0F : 1.0F});
            uvs.push_back({static_cast<float>(vertex.uv.x), static_cast<float>(vertex.uv.y)});
        }
        std::vector<std::uint32_t> indices;
        const bool reflected = space_ == Space::unreal;  // Swapping two axes turns the winding round.
        for (const auto& [a, b, c] : geometry.triangles)
            indices.insert(indices.end(), {a, reflected ? c : b, reflected ? b : c});

        const std::size_t position = add_accessor(positions, "VEC3");
        for (int axis = 0; axis < 3; ++axis) {
            const auto [least, most] =
                std::ranges::minmax(positions, {}, [&](const auto& p) { return p[axis]; });
            root_["accessors"][position]["min"][axis] = least[axis];
            root_["accessors"][position]["max"][axis] = most[axis];
        }
        Json primitive;
        primitive["attributes"] = {{"POSITION", position},
                                   {"NORMAL", add_accessor(normals, "VEC3")},
                                   {"TANGENT", add_accessor(tangents, "VEC4")},
                                   {"TEXCOORD_0", add_accessor(uvs, "VEC2")}};
        primitive["indices"] = add_accessor(indices, "SCALAR");
        return primitive;
    }

    Json texture_link(const std::string& file, const TextureMapping& mapping) {
        const auto [entry, is_new] = images_.try_emplace(file);
        if (is_new) entry->second = append("images", {{"uri", file}});
        Json texture{{"source", entry->second}};
        if (mapping.address != TextureMapping{}.address) {
            const auto mode = [](Address a) {
                return a == Address::wrap ? 10497 : a == Address::mirror ? 33648 : 33071;
            };
            texture["sampler"] = append(
                "samplers", {{"wrapS", mode(mapping.address[0])}, {"wrapT", mode(mapping.address[1])}});
        }
        Json link{{"index", append("textures", texture)}};
        if (mapping.moves()) {
            // Model files give only a scale and then a turn, so the two axes are perpendicular.
            const auto& [u, v, offset, address] = mapping;
            const double turn = u.x != 0 || u.y != 0 ? std::atan2(-u.y, u.x) : std::atan2(v.x, v.y);
            link["extensions"]["KHR_texture_transform"] = {
                {"offset", {offset.x, offset.y}},
                {"rotation", turn},
                {"scale", {std::hypot(u.x, u.y), v.x * std::sin(turn) + v.y * std::cos(turn)}}};
            root_["extensionsUsed"] = Json::array({"KHR_texture_transform"});
        }
        return link;
    }

    std::size_t add_material(const Mesh& mesh, const std::string& name) {
        Json material{{"name", name}, {"doubleSided", mesh.two_sided}};
        Json pbr{{"metallicFactor", 0}};
        if (const Texture& colour = *mesh.base_color; colour.is_constant()) {
            pbr["baseColorFactor"] = {saturate(colour.low[0]), saturate(colour.low[1]),
                                      saturate(colour.low[2]), 1};
        } else {
            pbr["baseColorTexture"] =
                texture_link(folder_.png(colour, name + "_base_color"), mesh.mappings.base_color);
        }
        pbr["roughnessFactor"] =
            saturate(mesh.roughness_value * (mesh.orm->is_constant() ? mesh.orm->low[1] : 1));
        if (!mesh.orm->is_constant()) {
            pbr["metallicRoughnessTexture"] =
                texture_link(folder_.png(*mesh.orm, name + "_orm"), mesh.mappings.orm);
            if (mesh.occlusion) material["occlusionTexture"] = pbr["metallicRoughnessTexture"];
        }
        if (!mesh.normal->is_constant()) {
            material["normalTexture"] = texture_link(
                mesh.green_up ? folder_.png(*mesh.normal, name + "_normal")
                              : folder_.green_flipped_png(*mesh.normal, name + "_normal_green_up"),
                mesh.mappings.normal);
            if (mesh.normal_strength != 1) material["normalTexture"]["scale"] = mesh.normal_strength;
        }
        material["pbrMetallicRoughness"] = pbr;
        return append("materials", material);
    }

    Space space_;
    ExportFolder& folder_;
    Json root_;
    Bytes buffer_;
    std::map<std::string, std::size_t> images_;
};

MeshGeometry terrain_geometry(const Heightfield& ground, Space space) {
    MeshGeometry geometry;
    for (int j = 0; j < ground.rows; ++j) {
        for (int i = 0; i < ground.columns; ++i) {
            const auto normal = ground.vertex_normal(i, j);
            const auto tangent = normalize(Vec3<double, Ground>{normal.z, 0, -normal.x});
            geometry.vertices.push_back({to_world(space, ground.vertex(i, j)),
                                         to_world(space, normal),
                                         to_world(space, tangent),
                                         to_world(space, cross(normal, tangent)),
                                         {i / (ground.columns - 1.0), j / (ground.rows - 1.0)}});
            if (i == 0 || j == 0) continue;
            const auto last = static_cast<std::uint32_t>(geometry.vertices.size() - 1);
            const std::uint32_t above = last - ground.columns;
            geometry.triangles.push_back({above - 1, above, last});
            geometry.triangles.push_back({above - 1, last, last - 1});
        }
    }
    if (space == Space::faf) {  // Swapping y and z turns the winding over.
        for (auto& triangle : geometry.triangles) std::swap(triangle[1], triangle[2]);
    }
    return geometry;
}

}  // namespace

bool export_terrain_gltf(const Scene& scene, ExportFolder& folder) {
    constexpr std::size_t most_vertices = 2'000'000;  // At 72 bytes each.
    if (scene.terrain.ground.heights.size() > most_vertices) {
        folder.note(
            fmt::format("a terrain of over {} vertices gets no terrain.gltf; build it from heightmap.r16",
                        most_vertices));
        return false;
    }
    GltfWriter writer(scene, folder);
    writer.add_terrain(terrain_geometry(scene.terrain.ground, scene.space));
    writer.finish("terrain");
    return true;
}

void export_gltf(const Scene& scene, ExportFolder& folder) {
    GltfWriter writer(scene, folder);
    writer.add_camera(scene.camera);
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        if (!scene.meshes[i].geometry->triangles.empty())
            writer.add_mesh(scene.meshes[i], fmt::format("mesh{}", i));
    }
    writer.finish("scene");
}

}  // namespace gt
