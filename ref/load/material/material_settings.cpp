#include "load/material/material_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/text.hpp"
#include "load/shader/bind.hpp"
#include "unreal/node_classes.hpp"

namespace gt {
namespace {

using unreal::ParameterKind;

/// A vector's missing components keep their values.
unreal::Value read_parameter(const Setting& entry, const unreal::Parameter& parameter,
                             const unreal::Material& material) {
    constexpr double greatest = std::numeric_limits<float>::max();
    if (parameter.kind == ParameterKind::static_switch)
        return entry.is(DocumentNode::Kind::number) ? entry.whole(0, 0, 1) == 1 : entry.flag(false);
    if (parameter.kind == ParameterKind::scalar) return entry.number(0, -greatest, greatest);
    const unreal::Value* inherited = material.override_of(parameter.kind, parameter.name);
    const auto* before = std::get_if<unreal::Vector>(inherited != nullptr ? inherited : &parameter.value);
    unreal::Vector value = before != nullptr ? *before : unreal::Vector{};
    std::vector<double> numbers = entry.numbers(1, 4);
    if (numbers.size() == 1) numbers.resize(3, double{numbers[0]});
    std::ranges::copy(numbers, value.begin());
    return value;
}

/// Where a scalar, a vector and a switch share a name, the value's form tells which is meant.
bool is_its_form(const Setting& entry, ParameterKind kind) {
    if (entry.is(DocumentNode::Kind::boolean)) return kind == ParameterKind::static_switch;
    if (entry.is(DocumentNode::Kind::list))
        return kind == ParameterKind::vector || kind == ParameterKind::mask;
    return kind == ParameterKind::scalar;
}

}  // namespace

void override_parameters(const Setting& table, unreal::Project& project, bool lenient,
                         unreal::Material& material) {
    const std::vector<unreal::Parameter> all = settable_parameters(project, material);
    const auto is_texture = [](const unreal::Parameter& parameter) {
        return parameter.kind == ParameterKind::texture || parameter.kind == ParameterKind::virtual_texture;
    };
    std::vector<unreal::Parameter> given;
    for (const Setting& entry : named_entries(table)) {
        const unreal::Parameter* meant = nullptr;
        for (const unreal::Parameter& parameter : all) {
            if (lower_case(parameter.name) != lower_case(entry.name())) continue;
            if (meant == nullptr || is_texture(*meant) || is_its_form(entry, parameter.kind))
                meant = &parameter;
        }
        if (meant != nullptr && !is_texture(*meant)) {
            // In front, since --set may spell a name otherwise than the file does.
            given.insert(given.begin(), {meant->kind, meant->name, read_parameter(entry, *meant, material)});
        } else if (!lenient) {
            if (meant != nullptr) {
                entry.fail(meant->kind == ParameterKind::texture
                               ? "is a texture; give it under `textures`"
                               : "is a virtual texture, which reads the scene's [[volume]]");
            }
            std::set<std::string> names;
            for (const unreal::Parameter& parameter : all) {
                if (!is_texture(parameter)) names.insert(parameter.name);
            }
            refuse_name(entry, "parameter", material.asset->name, names);
        }
    }
    material.overrides.insert(material.overrides.begin(), given.begin(), given.end());
}

std::map<std::string, unreal::Range> read_ranges(const Setting& table, unreal::Project& project,
                                                 const unreal::Material& material, bool lenient) {
    std::map<std::string, unreal::Range> ranges;
    if (!table) return ranges;
    std::set<std::string> names;
    for (const auto& [owner, node] : all_nodes(project, material))
        names.insert(node->type == "MaterialFunctionCall" || node->type == "Custom" ? node_title(*node)
                                                                                    : node->type);
    for (const Setting& entry : named_entries(table)) {
        // The document has spelt the key its own way.
        const std::string subject = unreal::plain_name(entry.name().substr(0, entry.name().find('.')));
        const auto name = std::ranges::find_if(names, [&](const std::string& known) {
            return unreal::plain_name(canonical_key(known)) == subject;
        });
        if (name == names.end() && !lenient)
            refuse_name(entry, "class of node or function", material.asset->name, names);
        if (name == names.end()) continue;
        const Vec2d range = entry.range({});
        ranges[unreal::plain_name(*name) + unreal::plain_name(entry.name()).substr(subject.size())] = {
            range.x, range.y};
    }
    return ranges;
}

}  // namespace gt
