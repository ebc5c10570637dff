#include "load/mesh/model_gltf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "core/error_message.hpp"
#include "image/formats/little_endian.hpp"
#include "load/mesh/gltf_document.hpp"

namespace gt {
namespace {

constexpr int gltf_float = 5126;

/// Gives `place`, an accessor or its sparse values, a view of floats. Section 3.11 has the rule for
/// fractions.
template <class Stored>
void unpack_integers(GltfDocument& document, nlohmann::json& place, std::size_t count, std::size_t components,
                     bool normalised) {
    const std::size_t view = place.at("bufferView");
    const auto bytes = document.view(view);
    const std::size_t element = components * sizeof(Stored);
    const std::size_t stride =
        std::max(document.root["bufferViews"][view].value("byteStride", element), element);
    const std::size_t offset = place.value("byteOffset", std::size_t{0});
    if (bytes.size() < element || offset > bytes.size() - element ||
        count - 1 > (bytes.size() - element - offset) / stride)
        throw InputError(fmt::format("truncated; an accessor runs past the end of buffer view {}", view));
    Bytes floats(count * components * sizeof(float));
    for (std::size_t i = 0; i < count * components; ++i) {
        const float code =
            load_le<Stored>(&bytes[offset + i / components * stride + i % components * sizeof(Stored)]);
        store_le(&floats[i * sizeof(float)],
                 normalised ? std::max(code / std::numeric_limits<Stored>::max(), -1.0F) : code);
    }
    place["bufferView"] = document.root["bufferViews"].size();
    place["byteOffset"] = 0;
    document.root["bufferViews"].push_back(document.new_view(std::move(floats)));
}

void make_float(GltfDocument& document, nlohmann::json& accessor, std::size_t components) {
    const int type = accessor.at("componentType");
    if (type == gltf_float) return;
    const auto unpack = type == 5120   ? unpack_integers<std::int8_t>
                        : type == 5121 ? unpack_integers<std::uint8_t>
                        : type == 5122 ? unpack_integers<std::int16_t>
                        : type == 5123 ? unpack_integers<std::uint16_t>
                                       : nullptr;
    if (unpack == nullptr || !(accessor.contains("bufferView") || accessor.contains("sparse"))) {
        throw InputError(fmt::format(
            "an attribute has componentType {}; we read floats, and 8- and 16-bit integers outside Draco",
            type));
    }
    const bool normalised = accessor.value("normalized", false);
    if (accessor.contains("bufferView"))
        unpack(document, accessor, accessor.at("count"), components, normalised);
    if (accessor.contains("sparse"))
        unpack(document, accessor["sparse"].at("values"), accessor["sparse"].at("count"), components,
               normalised);
    accessor["componentType"] = gltf_float;
    accessor.erase("normalized");
}

/// What we draw with, the material's texture coordinates being set 0.
nlohmann::json drawn_attributes(const nlohmann::json& attributes, int uv_set) {
    nlohmann::json kept = nlohmann::json::object();
    for (const char* name : {"POSITION", "NORMAL", "TANGENT"}) {
        if (attributes.contains(name)) kept[name] = attributes[name];
    }
    if (const std::string name = fmt::format("TEXCOORD_{}", uv_set); attributes.contains(name))
        kept["TEXCOORD_0"] = attributes[name];
    return kept;
}

void simplify_primitive(GltfDocument& document, nlohmann::json& primitive, const std::vector<int>& uv_sets,
                        std::set<std::string>& unapplied) {
    const std::size_t material = primitive.value("material", uv_sets.size() - 1);
    if (material >= uv_sets.size()) throw InputError(fmt::format("there is no material {}", material));
    nlohmann::json& attributes = primitive.at("attributes");
    if (attributes.contains("COLOR_0")) unapplied.insert("vertex colours");
    if (primitive.erase("targets") > 0) unapplied.insert("morph targets");
    attributes = drawn_attributes(attributes, uv_sets[material]);
    if (!json_at(primitive, "/extensions/KHR_draco_mesh_compression").is_null()) {
        nlohmann::json& packed = primitive["extensions"]["KHR_draco_mesh_compression"]["attributes"];
        packed = drawn_attributes(packed, uv_sets[material]);
    }
    for (const auto& [name, index] : attributes.items()) {
        const std::size_t components = name == "TEXCOORD_0" ? 2 : name == "TANGENT" ? 4 : 3;
        nlohmann::json& accessor = document.root.at("accessors").at(index.get<std::size_t>());
        if (accessor.at("type") != fmt::format("VEC{}", components))
            throw InputError(
                fmt::format("its {} is {}; it must be VEC{}", name, accessor["type"].dump(), components));
        make_float(document, accessor, components);
    }
}

PlainGltf plain_gltf(GltfDocument document, Assets& assets) {
    nlohmann::json& root = document.root;
    PlainGltf plain;
    std::vector<int> uv_sets;
    root["materials"].push_back(nlohmann::json::object());
    for (nlohmann::json& material : root["materials"]) {
        plain.materials.push_back(gltf_material(document, material, assets, uv_sets.emplace_back()));
        material = {{"name", std::to_string(uv_sets.size() - 1)}};
    }
    for (const std::string& name : foreign_extensions(json_at(root, "/extensionsUsed")))
        plain.unapplied.insert(name);
    if (!json_at(root, "/animations").empty()) plain.unapplied.insert("animation");
    if (!json_at(root, "/skins").empty()) plain.unapplied.insert("skinning");
    for (const char* key : {"images", "textures", "samplers", "animations", "skins", "cameras", "extensions"})
        root.erase(key);
    for (const char* key : {"nodes", "meshes", "bufferViews"}) root.emplace(key, nlohmann::json::array());
    for (nlohmann::json& node : root["nodes"]) {
        for (const char* key : {"skin", "camera", "weights", "extensions"}) node.erase(key);
    }
    for (nlohmann::json& mesh : root["meshes"]) {
        for (nlohmann::json& primitive : mesh.at("primitives"))
            simplify_primitive(document, primitive, uv_sets, plain.unapplied);
    }

    root["buffers"] = nlohmann::json::array();
    for (Bytes& buffer : document.buffers) {
        const std::string name = fmt::format("buffer{}", plain.files.size());
        root["buffers"].push_back({{"uri", name}, {"byteLength", buffer.size()}});
        plain.files[name] = std::move(buffer);
    }
    const std::string text = root.dump();
    plain.files[PlainGltf::name].assign(text.begin(), text.end());
    return plain;
}

}  // namespace

PlainGltf read_plain_gltf(const std::filesystem::path& file, Assets& assets) {
    try {
        return plain_gltf({file, assets}, assets);
    } catch (const nlohmann::json::exception& error) {
        throw InputError(fmt::format("{}: not glTF: {:.200}", to_utf8(file), without_exception_name(error)));
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", to_utf8(file), error.what()));
    }
}

}  // namespace gt
