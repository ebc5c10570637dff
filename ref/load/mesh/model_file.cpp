#include <assimp/DefaultIOSystem.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <charconv>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "image/read.hpp"
#include "load/assets.hpp"
#include "load/mesh/model.hpp"
#include "load/mesh/model_gltf.hpp"

namespace gt {
namespace {

/// Notes the buffers and material libraries that a model pulls in.
class RecordingFiles : public Assimp::DefaultIOSystem {
public:
    explicit RecordingFiles(Assets& assets) : assets_(assets) {}

    Assimp::IOStream* Open(const char* name, const char* mode) override {
        const auto file = path_from_utf8(name);
        if (std::error_code error; !std::filesystem::is_regular_file(file, error)) return nullptr;
        assets_.record(file);
        return DefaultIOSystem::Open(name, mode);
    }

private:
    Assets& assets_;
};

struct ModelSource {
    const std::filesystem::path& file;
    const aiScene& scene;
    Assets& assets;
    bool gltf;
};

struct ModelInstance {
    const aiMesh* mesh;
    Affine transform;
};

Vec3d from_assimp(const aiVector3D& v) { return {v.x, v.y, v.z}; }

bool is_direction(const Vec3d& v) { return std::isfinite(length(v)) && length(v) > 1e-12; }

/// glTF names its images by URI.
std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned code = 0;
        const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                             std::from_chars(&uri[i + 1], &uri[i + 2] + 1, code, 16).ptr == &uri[i + 2] + 1;
        text += escaped ? static_cast<char>(code) : uri[i];
        if (escaped) i += 2;
    }
    return text;
}

/// Exporters write paths of the artist's own disk. If one leads nowhere, the file is sought beside the model.
std::string local_name(const std::string& path) {
    const bool absolute = path.find_first_of("/\\") == 0 || path.find(':') == 1;
    std::error_code error;
    if (!absolute || std::filesystem::exists(path_from_utf8(path), error)) return path;
    return path.substr(path.find_last_of("/\\") + 1);
}

TextureLoader texture_loader(const ModelSource& source, const aiMaterial& material, aiTextureType type) {
    aiString reference;
    if (material.GetTexture(type, 0, &reference) != AI_SUCCESS) return {};
    Assets* assets = &source.assets;
    const aiTexture* embedded = source.scene.GetEmbeddedTexture(reference.C_Str());
    if (embedded == nullptr) {
        const std::string name =
            source.gltf ? percent_decoded(reference.C_Str()) : local_name(reference.C_Str());
        return [assets, name, folder = source.file.parent_path()](bool srgb) {
            return assets->file_texture(assets->locate(folder, name), srgb);
        };
    }
    // These formats embed whole image files; Assimp then gives their length as the width.
    const auto* first = reinterpret_cast<const std::uint8_t*>(embedded->pcData);
    const std::string name = fmt::format("{}#{}", to_utf8(source.file), reference.C_Str());
    return [assets, name, bytes = Bytes(first, first + embedded->mWidth)](bool srgb) {
        return assets->textures.get(fmt::format("embedded {} {}", srgb, name),
                                    [&] { return make_texture(name, decode_texels(bytes, name), srgb); });
    };
}

ModelPart part_for(const ModelSource& source, const aiMaterial& material) {
    ModelPart part{.material = material.GetName().C_Str()};
    part.base_color = texture_loader(source, material, aiTextureType_DIFFUSE);
    part.normal = texture_loader(source, material, aiTextureType_NORMALS);
    part.roughness = texture_loader(source, material, aiTextureType_DIFFUSE_ROUGHNESS);
    part.occlusion = texture_loader(source, material, aiTextureType_LIGHTMAP);
    part.roughness_channel = source.gltf ? 1 : 0;

    // In glTF a factor multiplies its texture. In OBJ and FBX the texture takes its place.
    if (aiColor4D c; material.Get(AI_MATKEY_COLOR_DIFFUSE, c) == AI_SUCCESS) {
        part.colour_factor = {c.r, c.g, c.b, 1};
    }
    if (part.base_color && !source.gltf) part.colour_factor = {1, 1, 1, 1};
    if (float factor = 1; source.gltf || part.roughness) {
        if (source.gltf) material.Get(AI_MATKEY_ROUGHNESS_FACTOR, factor);
        part.roughness_factor = factor;
    }
    const Texel& c = part.colour_factor;
    if (!std::isfinite(c[0] + c[1] + c[2] + part.roughness_factor)) {
        throw InputError(fmt::format("{}: material {} has a factor that is not finite", to_utf8(source.file),
                                     part.material));
    }
    int two_sided = 0;
    material.Get(AI_MATKEY_TWOSIDED, two_sided);
    part.two_sided = two_sided != 0;
    return part;
}

MeshGeometry geometry_of(const aiMesh& mesh) {
    MeshGeometry geometry;
    bool normals = mesh.HasNormals();
    bool tangents = normals && mesh.HasTangentsAndBitangents();
    geometry.vertices.resize(mesh.mNumVertices);
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        MeshVertex& vertex = geometry.vertices[i];
        vertex.position = from_assimp(mesh.mVertices[i]);
        // Assimp's v and bitangent run up the image, whatever the file's do.
        if (mesh.HasTextureCoords(0))
            vertex.uv = {mesh.mTextureCoords[0][i].x, 1.0 - mesh.mTextureCoords[0][i].y};
        if (normals) vertex.normal = normalize(from_assimp(mesh.mNormals[i]));
        if (tangents) {
            vertex.tangent = from_assimp(mesh.mTangents[i]);
            vertex.bitangent = -from_assimp(mesh.mBitangents[i]);
        }
        normals = normals && is_direction(vertex.normal);
        tangents = tangents && normals && is_direction(vertex.tangent) && is_direction(vertex.bitangent);
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices != 3) continue;  // Points and lines.
        geometry.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    }
    if (!normals) make_faceted(geometry);
    if (!tangents) generate_tangents(geometry);
    return geometry;
}

std::vector<ModelInstance> instances_of(const ModelSource& source) {
    std::vector<ModelInstance> instances;
    std::int64_t triangles = 0;
    std::vector<std::pair<const aiNode*, Affine>> nodes{{source.scene.mRootNode, {}}};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const aiNode& node = *nodes[i].first;
        const aiMatrix4x4& m = node.mTransformation;
        const Affine transform = nodes[i].second.after(
            {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}});
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
            instances.push_back({source.scene.mMeshes[index], transform});
            triangles += instances.back().mesh->mNumFaces;
        }
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
            nodes.emplace_back(child, transform);
    }
    if (triangles > limits::mesh_triangles) {
        throw InputError(fmt::format("{}: {} triangles; the limit is {}", to_utf8(source.file), triangles,
                                     limits::mesh_triangles));
    }
    return instances;
}

void note_fbx_units(const ModelSource& source) {
    const aiMetadata* metadata = source.scene.mMetaData;
    float centimetres = 100;
    if (metadata == nullptr || !metadata->Get("UnitScaleFactor", centimetres) || centimetres == 100) return;
    source.assets.note(
        fmt::format("{} is read as metres but declares a unit of {} cm; scale = {} follows the file",
                    to_utf8(source.file), centimetres, centimetres / 100));
}

}  // namespace

Model read_model(const std::filesystem::path& file, Assets& assets) {
    const std::string name = to_utf8(file);
    const std::string extension = lower_case(to_utf8(file.extension()));
    const bool gltf = extension == ".gltf" || extension == ".glb";
    if (!gltf && extension != ".obj" && extension != ".fbx") {
        throw InputError(fmt::format("{}: a mesh must be a .gltf, .glb, .obj or .fbx file", name));
    }
    if (gltf) check_gltf_structure(file);
    Assimp::Importer importer;
    importer.SetIOHandler(new RecordingFiles(assets));  // The importer owns it.
    // OBJ and FBX come as separate corners, which must be joined to share a generated tangent.
    const unsigned join = gltf ? 0U : unsigned{aiProcess_JoinIdenticalVertices};
    const aiScene* scene =
        importer.ReadFile(name, aiProcess_ValidateDataStructure | aiProcess_Triangulate | join);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        throw InputError(fmt::format("{}: {}", name, importer.GetErrorString()));
    }
    const ModelSource source{file, *scene, assets, gltf};
    note_fbx_units(source);

    std::map<unsigned, ModelPart> parts;
    for (const auto& [mesh, transform] : instances_of(source)) {
        const MeshGeometry geometry = geometry_of(*mesh);
        if (geometry.triangles.empty()) continue;
        const unsigned material = mesh->mMaterialIndex;
        if (!parts.contains(material)) parts[material] = part_for(source, *scene->mMaterials[material]);
        append_transformed(parts[material].geometry, geometry, transform);
        if (!mesh->HasTextureCoords(0)) parts[material].has_uvs = false;
    }
    if (parts.empty()) throw InputError(fmt::format("{}: the file holds no triangles", name));
    Model model;
    for (auto& [material, part] : parts) model.parts.push_back(std::move(part));
    return model;
}

}  // namespace gt
