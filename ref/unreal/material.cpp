#include "unreal/material.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "unreal/limits.hpp"
#include "unreal/node_classes.hpp"

namespace gt::unreal {
namespace {

Value default_value(const Node& node, std::optional<ParameterKind> kind) {
    const Properties& own = node.properties;
    const auto channel = [&](std::string_view key) { return own.flag(key) ? 1.0 : 0.0; };
    if (node.type == "StaticBool") return own.flag("Value");
    if (is_page_sample(node)) return Reference{own.reference("VirtualTexture")};
    switch (kind.value_or(ParameterKind::texture)) {
        case ParameterKind::scalar:
            return own.number("DefaultValue");
        case ParameterKind::vector:
            return own.vector("DefaultValue");
        case ParameterKind::static_switch:
            return own.flag("DefaultValue");
        case ParameterKind::mask:
            return Vector{channel("DefaultR"), channel("DefaultG"), channel("DefaultB"), channel("DefaultA")};
        default:
            return Reference{own.reference("Texture")};
    }
}

}  // namespace

const Value* Material::override_of(ParameterKind kind, std::string_view name) const {
    const auto found = std::ranges::find_if(overrides, [&](const Parameter& parameter) {
        return parameter.kind == kind && parameter.name.size() == name.size() &&
               lower_case(parameter.name) == lower_case(name);
    });
    return found == overrides.end() ? nullptr : &found->value;
}

Value Material::value_of(const Node& node) const {
    const auto kind = parameter_kind(node);
    const Value* value = kind ? override_of(*kind, node.properties.text("ParameterName")) : nullptr;
    // An instance that ticks a texture and leaves it empty keeps its parent's (assumed).
    return value && *value != Value(Reference{}) ? *value : default_value(node, kind);
}

Material resolve_material(Project& project, const Asset& asset) {
    Material material{.asset = &asset, .base = &asset};
    const std::string file = to_utf8(asset.file);
    for (int depth = 0; material.base->kind == AssetKind::instance; ++depth) {
        const Asset& instance = *material.base;
        if (depth == limit::depth)
            throw InputError(
                fmt::format("{}: its parents form a cycle through {}; set a material as its parent", file,
                            instance.name));
        material.overrides.insert(material.overrides.end(), instance.parameters.begin(),
                                  instance.parameters.end());
        const Found parent = project.find(instance.parent, instance);
        if (!parent.asset) {
            const std::string message =
                fmt::format("{}: the parent of {}: {}", file, instance.name, parent.problem);
            if (parent.is_epics || instance.parent.empty()) throw ParentIsEpics(message);
            throw InputError(message);
        }
        material.base = parent.asset;
    }
    if (material.base->kind != AssetKind::material) {
        throw InputError(fmt::format("{}: {} is a {}; a material or a material instance is needed", file,
                                     material.base->name, material.base->class_name));
    }
    return material;
}

}  // namespace gt::unreal
