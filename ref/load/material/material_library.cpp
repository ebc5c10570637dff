#include "load/material/material_library.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "unreal/translate/preview.hpp"

namespace gt {

unreal::Material MaterialLibrary::open(const std::filesystem::path& file,
                                       const std::filesystem::path& place) {
    const unreal::Asset* asset = &project.open(file);
    const auto is_content = [](const auto& folder) { return lower_case(to_utf8(folder)) == "content"; };
    if (!place.empty() && std::ranges::none_of(absolute(file), is_content)) {
        made_.emplace_back(*asset).file = place;
        asset = &made_.back();
    }
    if (asset->kind == unreal::AssetKind::function && asset->parent.empty())
        asset = &made_.emplace_back(preview_material(project, *asset));
    return resolve_material(project, *asset);
}

}  // namespace gt
