#pragma once

#include <memory>

#include "load/load_scene.hpp"
#include "load/material/material_library.hpp"
#include "load/scene/read_texture.hpp"
#include "shader/compile/compile.hpp"
#include "unreal/translate/translate.hpp"

namespace gt {

/// Whether a shader's table names an Unreal material. If so, refuses keys that are not a material's.
bool is_material_table(const Setting& entry);

/// Reads the Unreal materials of one scene, each asset once.
class MaterialReader {
public:
    MaterialReader(TextureReader& textures, LoadedScene& loaded, std::optional<AssetRevision> revision)
        : textures_(textures), loaded_(loaded), revision_(std::move(revision)) {}

    /// Gives the terrain, or the meshes numbered `object`, the material of `owner`'s shader table. Meshes
    /// come first, since the terrain draws pages only if one reads them. If `swapped`, `source` is another
    /// file than the table's, and names that it lacks are ignored.
    void read(const Setting& owner, int object, const ShaderSource& source, bool swapped);

private:
    ShaderPass pass_of(const unreal::Translation& translation, const unreal::Material& material,
                       const ShaderSource& source);

    TextureReader& textures_;
    LoadedScene& loaded_;
    std::optional<AssetRevision> revision_;
    std::shared_ptr<MaterialLibrary> library_;
    std::map<std::string, ShaderModulePtr> modules_;  // Many meshes may have one material.
};

}  // namespace gt
