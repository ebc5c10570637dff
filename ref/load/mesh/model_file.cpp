#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <charconv>

#include "core/error.hpp"
#include "core/files.hpp"
#include "image/read.hpp"
#include "load/assets.hpp"
#include "load/mesh/assimp_material.hpp"
#include "load/mesh/model.hpp"
#include "load/mesh/model_gltf.hpp"

namespace gt {
namespace {

/// Notes the material libraries that a model pulls in, and the options in them that Assimp drops.
class RecordingFiles : public Assimp::DefaultIOSystem {
public:
    RecordingFiles(Assets& assets, std::set<std::string>& unapplied)
        : assets_(assets), unapplied_(unapplied) {}

    Assimp::IOStream* Open(const char* name, const char* mode) override {
        const auto file = path_from_utf8(name);
        if (std::error_code error; !std::filesystem::is_regular_file(file, error)) return nullptr;
        assets_.record(file);
        const std::string library = extension_of(file) == ".mtl" ? read_text(file) : "";
        for (const char* option : {"-s", "-o", "-bm"}) {
            if (library.find(fmt::format(" {} ", option)) != std::string::npos)
                unapplied_.insert(fmt::format("a texture's {} option", option));
        }
        return DefaultIOSystem::Open(name, mode);
    }

private:
    Assets& assets_;
    std::set<std::string>& unapplied_;
};

class FilesInMemory : public Assimp::DefaultIOSystem {
public:
    explicit FilesInMemory(const std::map<std::string, Bytes>& files) : files_(files) {}

    bool Exists(const char* name) const override { return files_.contains(name); }
    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        const auto file = files_.find(name);
        return file == files_.end() ? nullptr
                                    : new Assimp::MemoryIOStream(file->second.data(), file->second.size());
    }

private:
    const std::map<std::string, Bytes>& files_;
};

struct ModelInstance {
    const aiMesh* mesh;
    Transform transform;
};

Vec3d from_assimp(const aiVector3D& v) { return {v.x, v.y, v.z}; }

bool is_direction(const Vec3d& v) { return std::isfinite(length(v)) && length(v) > 1e-12; }

MeshGeometry geometry_of(const aiMesh& mesh, const TextureMapping& normal_map) {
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
    if (!tangents) generate_tangents(geometry, normal_map);
    return geometry;
}

std::vector<ModelInstance> instances_of(const aiScene& scene, const std::string& name) {
    std::vector<ModelInstance> instances;
    std::int64_t triangles = 0;
    std::vector<std::pair<const aiNode*, Transform>> nodes{{scene.mRootNode, {}}};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const aiNode& node = *nodes[i].first;
        const aiMatrix4x4& m = node.mTransformation;
        const Transform transform = nodes[i].second.after(
            {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}});
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
            instances.push_back({scene.mMeshes[index], transform});
            triangles += instances.back().mesh->mNumFaces;
        }
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
            nodes.emplace_back(child, transform);
    }
    if (triangles > limits::mesh_triangles) {
        throw InputError(
            fmt::format("{}: {} triangles; the limit is {}", name, triangles, limits::mesh_triangles));
    }
    return instances;
}

/// From an FBX file's own axes and unit to y up and metres. Later Assimps put this in the root themselves.
aiMatrix4x4 fbx_root(const aiScene& scene, const std::string& name, Assets& assets) {
    aiMatrix4x4 root;
    if (scene.mMetaData == nullptr) return root;
    float centimetres = 100;
    scene.mMetaData->Get("UnitScaleFactor", centimetres);
    constexpr std::array<std::string_view, 3> roles{"Coord", "Up", "Front"};
    for (unsigned row = 0; row < 3; ++row) {
        auto axis = static_cast<std::int32_t>(row);
        std::int32_t sign = 1;
        scene.mMetaData->Get(fmt::format("{}Axis", roles[row]), axis);
        scene.mMetaData->Get(fmt::format("{}AxisSign", roles[row]), sign);
        for (int column = 0; column < 3; ++column)
            root[row][column] = column != axis ? 0 : sign < 0 ? -centimetres / 100 : centimetres / 100;
    }
    if (!std::isnormal(root.Determinant())) {
        throw InputError(
            fmt::format("{}: its GlobalSettings must give three different axes and a unit above 0", name));
    }
    if (centimetres != 100) {
        assets.note(
            fmt::format("{} declares a unit of {} cm, which is applied; scale = {:g} would read it as metres",
                        name, centimetres, 100 / centimetres));
    }
    return root;
}

void list_unapplied(const aiScene& scene, std::set<std::string>& unapplied) {
    if (scene.HasAnimations()) unapplied.insert("animation");
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        if (mesh->HasVertexColors(0)) unapplied.insert("vertex colours");
        if (mesh->HasBones()) unapplied.insert("skinning");
        if (mesh->mNumAnimMeshes > 0) unapplied.insert("morph targets");
        if ((mesh->mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE)) != 0)
            unapplied.insert("points and lines");
    }
}

void check_numbers(const ModelPart& part, const std::string& name) {
    const Texel& c = part.colour_factor;
    double sum = abs(c[0]) + abs(c[1]) + abs(c[2]) + abs(part.roughness_factor) + abs(part.normal_strength);
    for (const TextureMapping& m : {part.mappings.base_color, part.mappings.normal, part.mappings.orm}) {
        for (const Vec2d& v : {m.along_u, m.along_v, m.offset}) sum += abs(v.x) + abs(v.y);
    }
    if (sum <= limits::coordinate) return;
    throw InputError(fmt::format("{}: material {} has a factor that is not finite, or is over {}", name,
                                 part.material, limits::coordinate));
}

/// One part for each material that is drawn.
std::vector<ModelPart> parts_of(const aiScene& scene, const std::string& name,
                                const std::function<ModelPart(const aiMaterial&)>& read_material) {
    std::map<unsigned, ModelPart> parts;
    for (const auto& [mesh, transform] : instances_of(scene, name)) {
        const auto [entry, is_new] = parts.try_emplace(mesh->mMaterialIndex);
        ModelPart& part = entry->second;
        if (is_new) part = read_material(*scene.mMaterials[mesh->mMaterialIndex]);
        const MeshGeometry geometry = geometry_of(*mesh, part.mappings.normal);
        if (geometry.triangles.empty()) continue;
        append_transformed(part.geometry, geometry, transform);
        if (!mesh->HasTextureCoords(0)) part.has_uvs = false;
    }
    std::vector<ModelPart> drawn;
    for (auto& [material, part] : parts) {
        check_numbers(part, name);
        apply_shared_transform(part);
        if (!part.geometry.triangles.empty()) drawn.push_back(std::move(part));
    }
    if (drawn.empty()) throw InputError(fmt::format("{}: the file holds no triangles", name));
    return drawn;
}

}  // namespace

TextureLoader file_texture_loader(Assets& assets, std::filesystem::path folder, std::string name) {
    return [&assets, folder = std::move(folder), name = std::move(name)](bool srgb) {
        return assets.file_texture(assets.locate(folder, name), {.usually_srgb = srgb});
    };
}

TextureLoader embedded_texture_loader(Assets& assets, std::string name, Bytes bytes) {
    return [&assets, name = std::move(name),
            bytes = std::make_shared<const Bytes>(std::move(bytes))](bool srgb) {
        return assets.textures.get(fmt::format("embedded {} {}", srgb, name),
                                   [&] { return make_texture(name, decode_texels(*bytes, name), srgb); });
    };
}

Model read_model(const std::filesystem::path& file, Assets& assets) {
    const std::string name = to_utf8(file);
    const std::string extension = extension_of(file);
    const bool gltf = extension == ".gltf" || extension == ".glb";
    if (!gltf && extension != ".obj" && extension != ".fbx") {
        throw InputError(fmt::format("{}: a mesh must be a .gltf, .glb, .obj or .fbx file", name));
    }
    const PlainGltf plain = gltf ? read_plain_gltf(file, assets) : PlainGltf{};
    std::set<std::string> unapplied = plain.unapplied;
    Assimp::Importer importer;  // It owns its handler.
    if (gltf) {
        importer.SetIOHandler(new FilesInMemory(plain.files));
    } else {
        importer.SetIOHandler(new RecordingFiles(assets, unapplied));
    }
    // OBJ and FBX come as separate corners, which must be joined to share a generated tangent.
    const unsigned join = gltf ? 0U : unsigned{aiProcess_JoinIdenticalVertices};
    const aiScene* scene = importer.ReadFile(gltf ? PlainGltf::name : name,
                                             aiProcess_ValidateDataStructure | aiProcess_Triangulate | join);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        throw InputError(fmt::format("{}: {}", name, importer.GetErrorString()));
    }
    if (extension == ".fbx") scene->mRootNode->mTransformation = fbx_root(*scene, name, assets);

    Model model{parts_of(*scene, name, [&](const aiMaterial& material) {
        if (!gltf) return assimp_material(file, *scene, material, assets);
        const aiString number = material.GetName();  // Assimp's own default material has none.
        std::size_t index = plain.materials.size() - 1;
        std::from_chars(number.C_Str(), number.C_Str() + number.length, index);
        return plain.materials.at(index);
    })};
    list_unapplied(*scene, unapplied);
    for (ModelPart& part : model.parts) unapplied.merge(part.unapplied);
    if (!unapplied.empty())
        assets.note(fmt::format("{} asks for what we do not apply: {}", name, fmt::join(unapplied, "; ")));
    return model;
}

}  // namespace gt
