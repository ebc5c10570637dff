#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <optional>

#include "load/mesh/gltf_document.hpp"

namespace gt {
namespace {

/// One use of a texture by a material.
struct GltfTexture {
    TextureLoader load;
    TextureMapping mapping;
    int uv_set = 0;
    bool unfiltered = false;
};

TextureLoader gltf_image(const GltfDocument& document, const nlohmann::json& texture, Assets& assets) {
    // An extension's image is for those who can read it; `source`, where there is one, is for everyone.
    const nlohmann::json* source = &json_at(texture, "/source");
    for (const nlohmann::json& extension : json_at(texture, "/extensions")) {
        if (source->is_null()) source = &json_at(extension, "/source");
    }
    if (source->is_null()) return {};
    const std::size_t index = *source;
    const nlohmann::json& image = document.root.at("images").at(index);
    const std::string uri = image.value("uri", "");
    if (!uri.empty() && !uri.starts_with("data:"))
        return file_texture_loader(assets, document.file.parent_path(), percent_decoded(uri));
    const std::string name = fmt::format("{}#image{}", to_utf8(document.file), index);
    if (!uri.empty()) return embedded_texture_loader(assets, name, data_uri_bytes(uri));
    const auto bytes = document.view(image.at("bufferView"));
    return embedded_texture_loader(assets, name, {bytes.begin(), bytes.end()});
}

Address gltf_address(int mode) {
    return mode == 33071 ? Address::clamp : mode == 33648 ? Address::mirror : Address::wrap;
}

GltfTexture gltf_texture(const GltfDocument& document, const nlohmann::json& use, Assets& assets) {
    if (use.is_null()) return {};
    const nlohmann::json& texture = document.root.at("textures").at(use.at("index").get<std::size_t>());
    GltfTexture out{.load = gltf_image(document, texture, assets), .uv_set = use.value("texCoord", 0)};
    if (texture.contains("sampler")) {
        const nlohmann::json& sampler =
            document.root.at("samplers").at(texture["sampler"].get<std::size_t>());
        out.mapping.address = {gltf_address(sampler.value("wrapS", 0)),
                               gltf_address(sampler.value("wrapT", 0))};
        constexpr int linear = 9729;
        constexpr int trilinear = 9987;
        out.unfiltered = sampler.value("magFilter", linear) != linear ||
                         sampler.value("minFilter", trilinear) != trilinear;
    }
    if (const auto& transform = json_at(use, "/extensions/KHR_texture_transform"); !transform.is_null()) {
        // Scale, rotate, then move. The turn is anticlockwise as the image is seen, where v runs down.
        const auto [su, sv] = transform.value("scale", std::array{1.0, 1.0});
        const auto [du, dv] = transform.value("offset", std::array{0.0, 0.0});
        const double degrees =
            std::fmod(transform.value("rotation", 0.0), 2 * std::numbers::pi) * 180 / std::numbers::pi;
        out.mapping.along_u = {su * cos_degrees(degrees), -su * sin_degrees(degrees)};
        out.mapping.along_v = {sv * sin_degrees(degrees), sv * cos_degrees(degrees)};
        out.mapping.offset = {du, dv};
        out.uv_set = transform.value("texCoord", out.uv_set);
    }
    return out;
}

void list_unapplied(const nlohmann::json& material, std::set<std::string>& unapplied) {
    const auto number = [&](const char* path, double usual) {
        return json_at(material, path).is_null() ? usual : json_at(material, path).get<double>();
    };
    if (const std::string mode = material.value("alphaMode", "OPAQUE"); mode != "OPAQUE")
        unapplied.insert("alphaMode " + mode);
    if (material.value("emissiveFactor", std::array<double, 3>{}) != std::array<double, 3>{})
        unapplied.insert("emission");
    const bool mapped = !json_at(material, "/pbrMetallicRoughness/metallicRoughnessTexture").is_null();
    if (number("/pbrMetallicRoughness/metallicFactor", mapped ? 1 : 0) != 0) unapplied.insert("metalness");
    if (number("/occlusionTexture/strength", 1) != 1) unapplied.insert("the occlusion's strength");
}

}  // namespace

ModelPart gltf_material(const GltfDocument& document, const nlohmann::json& material, Assets& assets,
                        int& uv_set) {
    const nlohmann::json none = nlohmann::json::object();
    const nlohmann::json pbr = material.value("pbrMetallicRoughness", none);
    const nlohmann::json& older = json_at(material, "/extensions/KHR_materials_pbrSpecularGlossiness");
    const auto texture = [&](const nlohmann::json& use) { return gltf_texture(document, use, assets); };
    const GltfTexture colour = texture(older.contains("diffuseTexture") ? older["diffuseTexture"]
                                                                        : json_at(pbr, "/baseColorTexture"));
    const GltfTexture normal = texture(json_at(material, "/normalTexture"));
    const GltfTexture roughness = texture(json_at(pbr, "/metallicRoughnessTexture"));
    const GltfTexture occlusion = texture(json_at(material, "/occlusionTexture"));

    constexpr std::array<float, 4> white{1, 1, 1, 1};  // Factors are floats, as a device gets them.
    const auto [r, g, b, a] =
        older.is_null() ? pbr.value("baseColorFactor", white) : older.value("diffuseFactor", white);
    ModelPart part{
        .material = material.value("name", ""),
        .two_sided = material.value("doubleSided", false),
        .colour_factor = {r, g, b, 1},
        .roughness_factor = pbr.value("roughnessFactor", 1.0F),
        .base_color = colour.load,
        .normal = normal.load,
        .roughness = roughness.load,
        .occlusion = occlusion.load,
        .mappings = {colour.mapping, normal.mapping, roughness.load ? roughness.mapping : occlusion.mapping},
        .normal_strength = material.value("normalTexture", none).value("scale", 1.0F)};

    list_unapplied(material, part.unapplied);
    if (!older.is_null()) part.unapplied.insert("specular colour and glossiness");
    if (occlusion.load && !(same_transform(occlusion.mapping, part.mappings.orm) &&
                            occlusion.mapping.address == part.mappings.orm.address))
        part.unapplied.insert("a transform or wrap mode for occlusion that is not the roughness texture's");
    std::optional<int> first_set;
    for (const GltfTexture* used : {&colour, &normal, &roughness, &occlusion}) {
        if (!used->load) continue;
        if (used->unfiltered) part.unapplied.insert("a sampler's filter (the scene's [sampler] sets it)");
        if (!first_set) first_set = used->uv_set;
        if (used->uv_set != first_set)
            part.unapplied.insert("a second set of texture coordinates in one material");
    }
    uv_set = first_set.value_or(0);
    return part;
}

}  // namespace gt
