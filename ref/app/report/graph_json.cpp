#include "app/report/graph_json.hpp"

#include <map>

#include "unreal/asset_text.hpp"
#include "unreal/node_classes.hpp"

namespace gt {
namespace {

std::string_view node_kind(const unreal::Node& node) {
    if (node.type == "Reroute") return "reroute";
    if (node.type == "MaterialFunctionCall") return "call";
    if (node.type == unreal::result_node || node.type.ends_with("Output") || node.type == "FunctionInput")
        return "sink";
    return unreal::parameter_kind(node) ? "parameter" : "";
}

/// A parameter's default, an asset, or the constant of an unwired pin.
std::string node_setting(const unreal::Node& node) {
    const unreal::Properties& own = node.properties;
    if (own.has("DefaultValue")) return unreal::value_text(own.values.find("DefaultValue")->second);
    if (node.type == unreal::result_node)
        return own.flag("bTangentSpaceNormal") ? "Tangent Space Normal on" : "Tangent Space Normal off";
    for (const char* key : {"Texture", "VirtualTexture"})
        if (own.has(key)) return unreal::asset_name(own.reference(key));
    std::string constants;
    for (const std::string pin : {"A", "B", "Alpha", "Exponent"}) {
        if (own.has("Const" + pin) && node.wired(pin) == nullptr)
            constants +=
                (constants.empty() ? "" : ", ") + pin + " = " + unreal::value_text(own.number("Const" + pin));
    }
    return constants;
}

Json inputs_json(const unreal::Asset& asset, const unreal::Node& node) {
    Json inputs = Json::array();
    for (const unreal::Pin& pin : node.pins) {
        if (pin.wire.node < 0) continue;
        const unreal::Node& source = asset.graph.nodes[pin.wire.node];
        const std::string output = unreal::output_name(asset, source, pin.wire.output);
        inputs.push_back({{"pin", pin.name},
                          {"label", pin.label},
                          {"from", source.name},
                          {"output", output.empty() ? pin.wire.mask : output},
                          {"order", pin.wire.output}});
        if (node.type == "NamedRerouteUsage") inputs.back()["hidden"] = true;  // As in the editor.
    }
    return inputs;
}

}  // namespace

Json graph_json(const unreal::Asset& asset, const std::function<std::string(const unreal::Node&)>& callee) {
    std::map<std::string, Json> values;
    for (const unreal::AssetPart& part : unreal::asset_parts(asset)) {
        Json& list = values[part.name] = Json::array();
        for (const unreal::Fact& fact : part.facts)
            if (!fact.is_wire) list.push_back(Json::array({fact.subject, fact.text}));
    }
    Json graph{{"name", asset.name}, {"nodes", Json::array()}, {"comments", Json::array()}};
    for (const unreal::Node& node : asset.graph.nodes) {
        const unreal::Pin* declaration = node.type == "NamedRerouteUsage" ? node.wired("Input") : nullptr;
        const unreal::Node& titled = declaration ? asset.graph.nodes[declaration->wire.node] : node;
        graph["nodes"].push_back(
            {{"name", node.name},
             {"title", node.type == unreal::result_node ? asset.name : unreal::node_title(titled)},
             {"kind", node_kind(node)},
             {"x", node.x},
             {"y", node.y},
             {"inputs", inputs_json(asset, node)},
             {"values", values[node.name]},
             {"setting", node_setting(node)},
             {"calls", callee && node.type == "MaterialFunctionCall" ? callee(node) : ""}});
    }
    for (const unreal::Comment& box : asset.graph.comments)
        graph["comments"].push_back(
            {{"text", box.text}, {"x", box.x}, {"y", box.y}, {"width", box.width}, {"height", box.height}});
    return graph;
}

std::string graph_changes_json(const unreal::Asset& before, const unreal::Asset& after,
                               const PartsDiff& diff) {
    std::map<std::string, std::string_view> states;
    for (const Part& part : diff.parts)
        if (part.state != PartState::same) states[part.name] = part_state_name(part.state);
    return json_text({{"before", graph_json(before)}, {"after", graph_json(after)}, {"states", states}});
}

}  // namespace gt
