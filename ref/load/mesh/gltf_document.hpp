#pragma once

#include <deque>
#include <nlohmann/json.hpp>

#include "load/mesh/model.hpp"

/// Section numbers are those of the glTF 2.0 specification. Errors leave the file's name to the caller.
namespace gt {

/// A glTF or GLB file, with its buffers read and decompressed.
struct GltfDocument {
    /// Refuses what would overflow Assimp's stack or memory, and any required extension that we lack.
    GltfDocument(std::filesystem::path path, Assets& assets);

    std::span<const std::uint8_t> view(std::size_t index) const;

    /// The description of a view of a whole new buffer.
    nlohmann::json new_view(Bytes bytes);

    std::filesystem::path file;
    nlohmann::json root;
    std::deque<Bytes> buffers;
};

/// Null if `object` has no such path, as in "/extensions/KHR_texture_transform".
const nlohmann::json& json_at(const nlohmann::json& object, std::string_view path);

Bytes data_uri_bytes(std::string_view uri);
std::string percent_decoded(std::string_view uri);

/// The extensions that the file uses and we pass over.
std::vector<std::string> foreign_extensions(const nlohmann::json& list);

/// A part with no geometry. `uv_set` is given the set of texture coordinates that it reads.
ModelPart gltf_material(const GltfDocument& document, const nlohmann::json& material, Assets& assets,
                        int& uv_set);

}  // namespace gt
