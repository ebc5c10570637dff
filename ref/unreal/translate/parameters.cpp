#include <fmt/core.h>

#include <algorithm>

#include "unreal/node_classes.hpp"
#include "unreal/translate/site.hpp"

namespace gt::unreal {
namespace {

/// A scene is a still, and its meshes are not painted.
const std::vector<Parameter>& run_time_values() {
    static const std::vector<Parameter> values{{ParameterKind::scalar, "Time", 0.0},
                                               {ParameterKind::vector, "VertexColor", Vector{1, 1, 1, 1}}};
    return values;
}

Term uniform_for(Script& script, const Parameter& parameter) {
    const Value* given = script.material.override_of(parameter.kind, parameter.name);
    return script.uniform(parameter.name, numbers_of(given != nullptr ? *given : parameter.value),
                          parameter.kind == ParameterKind::scalar ? 1 : 4);
}

const Parameter* collection_entry(Project& project, const Asset& owner, const Node& node) {
    const Asset* collection = project.find(node.properties.reference("Collection"), owner).asset;
    if (collection == nullptr) return nullptr;
    const auto entry =
        std::ranges::find(collection->parameters, node.properties.text("ParameterId"), &Parameter::id);
    return entry == collection->parameters.end() ? nullptr : &*entry;
}

Term number_parameter(Site& site, ParameterKind kind) {
    const Parameter parameter{kind, site.own.text("ParameterName"), site.script.material.value_of(site.node)};
    const auto range = site.script.disagreement(kind, parameter.name);
    if (!range) return uniform_for(site.script, parameter);
    return site.unknown(
        literal(numbers_of(parameter.value), kind == ParameterKind::scalar ? 1 : 4), *range,
        fmt::format("the nodes named \"{}\" have different defaults, so set it under `uniforms`",
                    parameter.name));
}

}  // namespace

std::vector<std::pair<const Asset*, const Node*>> all_nodes(Project& project, const Material& material) {
    std::vector<std::pair<const Asset*, const Node*>> nodes;
    std::set<const Asset*> seen{material.base};
    for (std::vector open{material.base}; !open.empty();) {
        const Asset* asset = open.back();
        open.pop_back();
        for (const Node& node : asset->graph.nodes) {
            nodes.emplace_back(asset, &node);
            if (node.type != "MaterialFunctionCall") continue;
            const Asset* function = project.find(node.properties.reference("MaterialFunction"), *asset).asset;
            if (function != nullptr && seen.insert(function).second) open.push_back(function);
        }
    }
    return nodes;
}

std::vector<Parameter> settable_parameters(Project& project, const Material& material) {
    std::vector<Parameter> parameters;
    const Material defaults{material.asset, material.base};
    for (const auto& [owner, node] : all_nodes(project, material)) {
        if (const auto kind = parameter_kind(*node))
            parameters.push_back({*kind, node->properties.text("ParameterName"), defaults.value_of(*node)});
        if (node->type != "CollectionParameter") continue;
        if (const Parameter* entry = collection_entry(project, *owner, *node)) parameters.push_back(*entry);
    }
    for (const Parameter& value : run_time_values()) {
        if (std::ranges::count(parameters, value.name, &Parameter::name) == 0) parameters.push_back(value);
    }
    return parameters;
}

Term run_time_value(Site& site, const std::string& name) {
    const Parameter& usual = *std::ranges::find(run_time_values(), name, &Parameter::name);
    if (site.script.material.override_of(usual.kind, name) == nullptr)
        site.assume(name, value_text(usual.value) + ", unless `uniforms` sets it");
    return uniform_for(site.script, usual);
}

std::optional<Term> parameter_value(Site& site) {
    const std::string& type = site.node.type;
    if (type == "ScalarParameter") return number_parameter(site, ParameterKind::scalar);
    if (type == "VectorParameter") return number_parameter(site, ParameterKind::vector);
    if (type == "VertexColor") return run_time_value(site, type);
    const Vector numbers = numbers_of(site.script.material.value_of(site.node));
    if (type == "StaticBool" || type == "StaticBoolParameter") return literal(numbers[0]);
    if (type == "CollectionParameter") {
        if (const Parameter* entry = collection_entry(site.script.project, site.owner(), site.node))
            return uniform_for(site.script, *entry);
        const Found found = site.script.project.find(site.own.reference("Collection"), site.owner());
        return site.unknown(literal({}, open_width), {},
                            found.asset != nullptr ? "its collection has no such entry" : found.problem);
    }
    if (type != "ChannelMaskParameter" && type != "StaticComponentMaskParameter") return std::nullopt;
    const std::optional<Term> input = site.input("Input");
    if (!input) return std::nullopt;
    if (type == "ChannelMaskParameter") {
        return Term{fmt::format("dot({}, {})", cast(*input, 4).code,
                                number_parameter(site, ParameterKind::vector).code)};
    }
    std::string channels;
    for (std::size_t c = 0; c < 4; ++c) channels += numbers[c] != 0 ? std::string(1, "rgba"[c]) : "";
    return masked(*input, channels);
}

}  // namespace gt::unreal
