#include "exchange/export/export_gltf.hpp"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <sstream>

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

template <class Entry>
int append_entry(std::vector<Entry>& list, Entry entry) {
    list.push_back(std::move(entry));
    return static_cast<int>(list.size()) - 1;
}

class GltfWriter {
public:
    GltfWriter(const Scene& scene, ExportFolder& folder) : space_(scene.space), folder_(folder) {
        model_.asset.generator = "groundtruth";
        model_.defaultScene = 0;
        model_.scenes.emplace_back().name = Json::parse(json_text(scene.name));  // It must be UTF-8.
    }

    void add_camera(const Camera& camera) {
        const double metres = 1 / units_per_metre(space_);
        tinygltf::Camera lens;
        lens.type = camera.orthographic ? "orthographic" : "perspective";
        lens.orthographic.xmag = camera.half_extent.x * metres;
        lens.orthographic.ymag = camera.half_extent.y * metres;
        lens.perspective.yfov = atan2_degrees(camera.half_extent.y, 1) * std::numbers::pi / 90;
        lens.perspective.aspectRatio = camera.half_extent.x / camera.half_extent.y;
        lens.orthographic.znear = lens.perspective.znear = camera.near_plane * metres;
        // We have no far plane, but the library always writes one.
        lens.orthographic.zfar = lens.perspective.zfar = camera.near_plane * metres + 1e5;

        tinygltf::Node& node = add_node("camera");
        node.camera = append_entry(model_.cameras, lens);
        for (const Vec3d& axis : {camera.right, camera.up, -camera.forward}) {  // It looks down its own -z.
            const Vec3d v = gltf_direction(space_, axis);
            node.matrix.insert(node.matrix.end(), {v.x, v.y, v.z, 0});
        }
        const Vec3d eye = gltf_position(space_, camera.position);
        node.matrix.insert(node.matrix.end(), {eye.x, eye.y, eye.z, 1});
    }

    /// Vertices are floats, so they are kept near the origin and the node says where they stand.
    void add_mesh(const std::string& name, const MeshGeometry& geometry, const Vec3d& centre, int material) {
        tinygltf::Mesh mesh;
        mesh.name = name;
        mesh.primitives.emplace_back(add_geometry(geometry, centre)).material = material;
        tinygltf::Node& node = add_node(name);
        node.mesh = append_entry(model_.meshes, mesh);
        node.translation = {centre.x, centre.y, centre.z};
    }

    int add_material(const Mesh& mesh, const std::string& name) {
        tinygltf::Material material;
        material.name = name;
        material.doubleSided = mesh.two_sided;
        material.emissiveFactor = {0, 0, 0};
        tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
        pbr.metallicFactor = 0;
        if (const Texture& colour = *mesh.base_color; colour.is_constant()) {
            pbr.baseColorFactor = {saturate(colour.low[0]), saturate(colour.low[1]), saturate(colour.low[2]),
                                   1};
        } else {
            link(pbr.baseColorTexture, folder_.png(colour, name + "_base_color"), mesh.mappings.base_color);
        }
        pbr.roughnessFactor =
            saturate(mesh.roughness_value * (mesh.orm->is_constant() ? mesh.orm->low[1] : 1));
        if (!mesh.orm->is_constant()) {
            const std::string file = folder_.png(*mesh.orm, name + "_orm");
            link(pbr.metallicRoughnessTexture, file, mesh.mappings.orm);
            if (mesh.occlusion) link(material.occlusionTexture, file, mesh.mappings.orm);
        }
        if (!mesh.normal->is_constant()) {
            link(material.normalTexture,
                 mesh.green_up ? folder_.png(*mesh.normal, name + "_normal")
                               : folder_.green_flipped_png(*mesh.normal, name + "_normal_green_up"),
                 mesh.mappings.normal);
            material.normalTexture.scale = mesh.normal_strength;
        }
        return append_entry(model_.materials, material);
    }

    /// The library is not given the buffer, which it would write past the guard on outputs.
    void finish(const std::string& stem) {
        tinygltf::TinyGLTF library;
        library.SetImageWriter(nullptr, nullptr);
        std::stringstream text;
        library.WriteGltfSceneToStream(&model_, text, false, false);
        Json root = Json::parse(text);
        if (!buffer_.empty()) {
            folder_.write(stem + ".bin", buffer_);
            root["buffers"][0] = {{"uri", stem + ".bin"}, {"byteLength", buffer_.size()}};
        }
        folder_.write(stem + ".gltf", json_text(root));
    }

private:
    tinygltf::Node& add_node(const std::string& name) {
        model_.scenes[0].nodes.push_back(append_entry(model_.nodes, {}));
        model_.nodes.back().name = name;
        return model_.nodes.back();
    }

    template <class Element>
    int add_accessor(const std::vector<Element>& elements, int type) {
        constexpr bool indices = std::is_integral_v<Element>;
        tinygltf::BufferView view;
        view.buffer = 0;
        view.byteOffset = buffer_.size();
        view.byteLength = elements.size() * sizeof(Element);
        view.target = indices ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(elements.data());
        buffer_.insert(buffer_.end(), bytes, bytes + view.byteLength);
        tinygltf::Accessor accessor;
        accessor.bufferView = append_entry(model_.bufferViews, view);
        accessor.componentType =
            indices ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
        accessor.count = elements.size();
        accessor.type = type;
        return append_entry(model_.accessors, accessor);
    }

    tinygltf::Primitive add_geometry(const MeshGeometry& geometry, const Vec3d& centre) {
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

        const int position = add_accessor(positions, TINYGLTF_TYPE_VEC3);
        for (int axis = 0; axis < 3; ++axis) {
            const auto [least, most] =
                std::ranges::minmax(positions, {}, [&](const auto& p) { return p[axis]; });
            model_.accessors[position].minValues.push_back(least[axis]);
            model_.accessors[position].maxValues.push_back(most[axis]);
        }
        tinygltf::Primitive primitive;
        primitive.mode = TINYGLTF_MODE_TRIANGLES;
        primitive.attributes = {{"POSITION", position},
                                {"NORMAL", add_accessor(normals, TINYGLTF_TYPE_VEC3)},
                                {"TANGENT", add_accessor(tangents, TINYGLTF_TYPE_VEC4)},
                                {"TEXCOORD_0", add_accessor(uvs, TINYGLTF_TYPE_VEC2)}};
        primitive.indices = add_accessor(indices, TINYGLTF_TYPE_SCALAR);
        return primitive;
    }

    template <class TextureInfo>
    void link(TextureInfo& info, const std::string& file, const TextureMapping& mapping) {
        tinygltf::Texture texture;
        texture.source = static_cast<int>(std::ranges::find(model_.images, file, &tinygltf::Image::uri) -
                                          model_.images.begin());
        if (texture.source == std::ssize(model_.images)) model_.images.emplace_back().uri = file;
        if (mapping.address != TextureMapping{}.address) {
            const auto mode = [](Address a) {
                if (a == Address::wrap) return TINYGLTF_TEXTURE_WRAP_REPEAT;
                return a == Address::mirror ? TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT
                                            : TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
            };
            texture.sampler = append_entry(model_.samplers, {});
            model_.samplers.back().wrapS = mode(mapping.address[0]);
            model_.samplers.back().wrapT = mode(mapping.address[1]);
        }
        info.index = append_entry(model_.textures, texture);
        if (!mapping.moves()) return;
        // Model files give only a scale and then a turn, so the two axes are perpendicular.
        using tinygltf::Value;
        const auto pair = [](double x, double y) { return Value(Value::Array{Value(x), Value(y)}); };
        const auto& [u, v, offset, address] = mapping;
        const double turn = u.x != 0 || u.y != 0 ? std::atan2(-u.y, u.x) : std::atan2(v.x, v.y);
        info.extensions["KHR_texture_transform"] = Value(Value::Object{
            {"offset", pair(offset.x, offset.y)},
            {"rotation", Value(turn)},
            {"scale", pair(std::hypot(u.x, u.y), v.x * std::sin(turn) + v.y * std::cos(turn))}});
        model_.extensionsUsed = {"KHR_texture_transform"};
    }

    Space space_;
    ExportFolder& folder_;
    tinygltf::Model model_;
    Bytes buffer_;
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
    writer.add_mesh("terrain", terrain_geometry(scene.terrain.ground, scene.space), {}, -1);
    writer.finish("terrain");
    return true;
}

void export_gltf(const Scene& scene, ExportFolder& folder) {
    GltfWriter writer(scene, folder);
    writer.add_camera(scene.camera);
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        const Mesh& mesh = scene.meshes[i];
        if (mesh.geometry->triangles.empty()) continue;
        const std::string name = fmt::format("mesh{}", i);
        writer.add_mesh(name, *mesh.geometry, gltf_position(scene.space, mesh.geometry->centre()),
                        writer.add_material(mesh, name));
    }
    writer.finish("scene");
}

}  // namespace gt
