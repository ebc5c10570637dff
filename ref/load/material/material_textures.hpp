#pragma once

#include <span>

#include "load/scene/read_texture.hpp"
#include "unreal/translate/translate.hpp"

namespace gt {

/// A material's table of `textures`, which holds a landscape's layer weights too.
class MaterialTextures {
public:
    /// Refuses a name that the material lacks, unless it is `lenient`.
    MaterialTextures(const Setting& entry, unreal::Project& project, const unreal::Material& material,
                     bool lenient);

    /// As Setup::painted.
    const std::optional<std::set<std::string>>& painted() const { return painted_; }

    /// A pass for each translation. Refuses what is used and not given, unless `unbound` is "zero".
    void bind(std::span<const unreal::Translation> translations, TextureReader& textures,
              ShaderPasses& passes) const;

private:
    const Setting* entry_for(const unreal::TextureSlot& slot) const;

    Setting entry_;
    std::map<std::string, Setting> images_;   // By name, in lower case.
    std::map<std::string, Setting> weights_;  // By plain_name.
    std::optional<std::set<std::string>> painted_;
};

}  // namespace gt
