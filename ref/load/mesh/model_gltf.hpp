#pragma once

#include <filesystem>

namespace gt {

/// Refuses a glTF or GLB file that would overflow Assimp's stack or memory: JSON or nodes nested too deep,
/// a node with two parents, or a chunk longer than the file.
void check_gltf_structure(const std::filesystem::path& file);

}  // namespace gt
