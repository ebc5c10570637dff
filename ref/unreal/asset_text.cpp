#include "unreal/asset_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "unreal/node_classes.hpp"

namespace gt::unreal {
namespace {

std::string_view last_member(std::string_view key) { return key.substr(key.find_last_of('.') + 1); }

bool is_cosmetic(std::string_view key) {
    static const std::set<std::string_view> names{"Desc",
                                                  "Description",
                                                  "Group",
                                                  "SortPriority",
                                                  "SliderMin",
                                                  "SliderMax",
                                                  "Name",
                                                  "SubgraphName",
                                                  "UserExposedCaption",
                                                  "bExposeToLibrary",
                                                  "bPrefixParameterNames",
                                                  "PhysMaterial",
                                                  "PreviewWeight"};
    return names.contains(last_member(key)) || key.starts_with("ChannelNames") ||
           key.starts_with("bUsedWith") || key.starts_with("LibraryCategories");
}

/// Ids, and what a pin's label or an output's name already says.
bool is_implied(const std::string& key, const Value& value) {
    return std::holds_alternative<Length>(value) || key == "Id" || key == "ParameterId" ||
           key.ends_with("Guid") || key.starts_with("FunctionInputs") || key.starts_with("FunctionOutputs") ||
           key.starts_with("AttributeSetTypes") || key.starts_with("AttributeGetTypes");
}

std::string source_text(const Asset& asset, const Wire& wire) {
    const Node& source = asset.graph.nodes[wire.node];
    std::string output = output_name(asset, source, wire.output);
    if (output.empty() && wire.mask.empty() && wire.output != 0)
        output = fmt::format("output {}", wire.output);
    return fmt::format("{}{}{}{}{}", source.name, output.empty() ? "" : " ", output,
                       wire.mask.empty() ? "" : " .", wire.mask);
}

void add_values(const Properties& properties, std::vector<Fact>& facts) {
    for (const auto& [key, value] : properties.values)
        if (!is_implied(key, value)) facts.push_back({false, key, value_text(value), is_cosmetic(key)});
}

AssetPart node_part(const Asset& asset, const Node& node) {
    AssetPart part{node.name, node_title(node)};
    std::map<std::string, int> uses;
    for (const Pin& pin : node.pins) {
        const int use = ++uses[pin.label];
        if (pin.wire.node >= 0)
            part.facts.push_back({true, use == 1 ? pin.label : fmt::format("{} {}", pin.label, use),
                                  source_text(asset, pin.wire)});
    }
    std::ranges::stable_sort(part.facts, {}, &Fact::subject);
    add_values(node.properties, part.facts);
    return part;
}

std::string_view kind_word(ParameterKind kind) {
    constexpr std::array<std::string_view, 6> words{"scalar",          "vector", "texture",
                                                    "virtual texture", "switch", "mask"};
    return words.at(static_cast<std::size_t>(kind));
}

}  // namespace

std::vector<AssetPart> asset_parts(const Asset& asset) {
    std::vector<AssetPart> parts;
    if (asset.kind != AssetKind::material) {
        AssetPart& settings = parts.emplace_back(AssetPart{"Settings"});
        if (!asset.parent.empty()) {
            settings.facts.push_back({false, asset.kind == AssetKind::redirector ? "Target" : "Parent",
                                      value_text(Reference{asset.parent})});
        }
        add_values(asset.settings, settings.facts);
    }
    if (asset.kind == AssetKind::instance || asset.kind == AssetKind::collection ||
        !asset.parameters.empty()) {
        AssetPart& parameters = parts.emplace_back(AssetPart{"Parameters"});
        for (const Parameter& parameter : asset.parameters)
            parameters.facts.push_back({false,
                                        fmt::format("{} ({})", parameter.name, kind_word(parameter.kind)),
                                        value_text(parameter.value)});
    }
    if (const Node* result = asset.graph.result()) parts.push_back(node_part(asset, *result));
    for (const Node& node : asset.graph.nodes)
        if (&node != asset.graph.result()) parts.push_back(node_part(asset, node));
    return parts;
}

std::string asset_text(const Asset& asset) {
    std::string text = fmt::format("{} {}\n", asset.class_name, asset.name);
    for (const AssetPart& part : asset_parts(asset)) {
        text += fmt::format("\n{}{}\n", part.name,
                            part.title.empty() || part.title == part.name ? "" : " \"" + part.title + "\"");
        for (const Fact& fact : part.facts) {
            text += fmt::format("  {} {} ", fact.subject, fact.is_wire ? "<-" : "=");
            for (const char c : fact.text) {  // A Custom node's code has lines of its own.
                if (c != '\r') text += c;
                if (c == '\n') text += "    ";
            }
            text += '\n';
        }
    }
    return text;
}

}  // namespace gt::unreal
