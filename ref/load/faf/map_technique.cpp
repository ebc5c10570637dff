#include "load/faf/map_technique.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace gt {
namespace {

const Technique* technique_with_kernel(const std::string& lower_name) {
    for (const Technique& technique : techniques) {
        if (technique.family != Family::landscape && lower_case(technique.name) == lower_name)
            return &technique;
    }
    return nullptr;
}

}  // namespace

MapTechnique map_technique(std::string_view name) {
    const std::string lower = lower_case(name);
    if (const Technique* own = technique_with_kernel(lower)) return {.drawn_as = *own, .has_kernel = true};

    // In Terrain<a><b><c>, a is 0 for legacy light, 1 for PBR and 2 for PBR with heights (the FAF wiki).
    if (lower.starts_with("terrain0") || lower.starts_with("terrain1")) {
        if (const Technique* sibling = technique_with_kernel("terrain2" + lower.substr(8))) {
            return {.drawn_as = *sibling};
        }
    }
    const bool four_strata = lower == "tterrain" || lower == "tterrainglow";
    return {.drawn_as = *technique_with_kernel("terrain250"),
            .recognised = four_strata || lower.starts_with("tterrainxp"),
            .strata = four_strata ? 4U : 8U,
            .map_wide_slots = false};
}

Technique terrain400_counterpart(const Technique& technique) {
    return *std::ranges::find_if(techniques, [&](const Technique& other) {
        return other.family == Family::terrain400 && other.macrotexture_mode == technique.macrotexture_mode &&
               other.projected == technique.projected;
    });
}

}  // namespace gt
