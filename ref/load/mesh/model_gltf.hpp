#pragma once

#include <map>

#include "load/mesh/model.hpp"

namespace gt {

/// Assimp builds a glTF's nodes and triangles, but knows few of its extensions. So it gets a plainer file.
struct PlainGltf {
    static constexpr const char* name = "plain.gltf";

    /// That file and its buffers: uncompressed, with float attributes, and each material named by its index.
    std::map<std::string, Bytes> files;
    std::vector<ModelPart> materials;  // The last is for primitives that name none.
    std::set<std::string> unapplied;
};

PlainGltf read_plain_gltf(const std::filesystem::path& file, Assets& assets);

}  // namespace gt
