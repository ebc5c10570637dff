#include "load/mesh/assimp_material.hpp"

#include <assimp/scene.h>
#include <fmt/core.h>

namespace gt {
namespace {

/// Exporters write paths of the artist's own disk. If one leads nowhere, the file is sought beside the model.
std::string local_name(const std::string& path) {
    const bool absolute = path.find_first_of("/\\") == 0 || path.find(':') == 1;
    std::error_code error;
    if (!absolute || std::filesystem::exists(path_from_utf8(path), error)) return path;
    return path.substr(path.find_last_of("/\\") + 1);
}

TextureMapping assimp_mapping(const aiMaterial& material, aiTextureType type,
                              std::set<std::string>& unapplied) {
    TextureMapping mapping;
    const auto address = [&](const char* key) {
        int mode = aiTextureMapMode_Wrap;
        material.Get(key, type, 0, mode);
        return mode == aiTextureMapMode_Wrap     ? Address::wrap
               : mode == aiTextureMapMode_Mirror ? Address::mirror
                                                 : Address::clamp;
    };
    mapping.address = {address(_AI_MATKEY_MAPPINGMODE_U_BASE), address(_AI_MATKEY_MAPPINGMODE_V_BASE)};
    if (aiUVTransform t; material.Get(AI_MATKEY_UVTRANSFORM(type, 0), t) == AI_SUCCESS) {
        mapping.along_u.x = t.mScaling.x;
        mapping.along_v.y = t.mScaling.y;
        mapping.offset = {t.mTranslation.x, 1.0 - t.mScaling.y - t.mTranslation.y};  // The file's v runs up.
        if (t.mRotation != 0) unapplied.insert("a texture's rotation");
    }
    if (int set = 0; material.Get(AI_MATKEY_UVWSRC(type, 0), set) == AI_SUCCESS && set != 0)
        unapplied.insert("a second set of texture coordinates");
    if (material.GetTextureCount(type) > 1) unapplied.insert("layered textures");
    return mapping;
}

}  // namespace

ModelPart assimp_material(const std::filesystem::path& file, const aiScene& scene, const aiMaterial& material,
                          Assets& assets) {
    ModelPart part{.material = material.GetName().C_Str(), .roughness_channel = 0};
    std::set<int> read{aiTextureType_BASE_COLOR};  // Which repeats the diffuse texture.
    const auto texture = [&](aiTextureType type, TextureMapping& mapping) -> TextureLoader {
        aiString reference;
        if (material.GetTexture(type, 0, &reference) != AI_SUCCESS) return {};
        read.insert(type);
        mapping = assimp_mapping(material, type, part.unapplied);
        const aiTexture* embedded = scene.GetEmbeddedTexture(reference.C_Str());
        if (embedded == nullptr)
            return file_texture_loader(assets, file.parent_path(), local_name(reference.C_Str()));
        // FBX embeds whole image files; Assimp then gives their length as the width.
        const auto* first = reinterpret_cast<const std::uint8_t*>(embedded->pcData);
        return embedded_texture_loader(assets, fmt::format("{}#{}", to_utf8(file), reference.C_Str()),
                                       Bytes(first, first + embedded->mWidth));
    };
    part.base_color = texture(aiTextureType_DIFFUSE, part.mappings.base_color);
    part.normal = texture(aiTextureType_NORMALS, part.mappings.normal);
    part.occlusion = texture(aiTextureType_LIGHTMAP, part.mappings.orm);
    part.roughness = texture(aiTextureType_DIFFUSE_ROUGHNESS, part.mappings.orm);

    // A texture takes its factor's place.
    if (aiColor4D c; material.Get(AI_MATKEY_COLOR_DIFFUSE, c) == AI_SUCCESS)
        part.colour_factor = {c.r, c.g, c.b, 1};
    if (part.base_color) part.colour_factor = {1, 1, 1, 1};
    if (part.roughness) part.roughness_factor = 1;
    int two_sided = 0;
    material.Get(AI_MATKEY_TWOSIDED, two_sided);
    part.two_sided = two_sided != 0;

    if (!part.base_color) read.erase(aiTextureType_BASE_COLOR);
    for (int type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; ++type) {
        if (material.GetTextureCount(static_cast<aiTextureType>(type)) > 0 && !read.contains(type))
            part.unapplied.insert(
                fmt::format("the {} texture", aiTextureTypeToString(static_cast<aiTextureType>(type))));
    }
    if (float opacity = 1; material.Get(AI_MATKEY_OPACITY, opacity) == AI_SUCCESS && opacity < 1)
        part.unapplied.insert("opacity");
    if (float metal = 0; material.Get(AI_MATKEY_METALLIC_FACTOR, metal) == AI_SUCCESS && metal > 0)
        part.unapplied.insert("metalness");
    if (aiColor3D glow; material.Get(AI_MATKEY_COLOR_EMISSIVE, glow) == AI_SUCCESS && !glow.IsBlack())
        part.unapplied.insert("emission");
    return part;
}

}  // namespace gt
