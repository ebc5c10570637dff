#pragma once

#include "load/mesh/model.hpp"

struct aiMaterial;
struct aiScene;

namespace gt {

/// A material of an OBJ or FBX file, as a part with no geometry.
ModelPart assimp_material(const std::filesystem::path& file, const aiScene& scene, const aiMaterial& material,
                          Assets& assets);

}  // namespace gt
