#include "unreal/translate/preview.hpp"

#include "unreal/translate/translate.hpp"

namespace gt::unreal {
namespace {

/// Returns the channels that its users take.
std::string make_parameter(Node& input) {
    const Properties own = input.properties;
    const std::string& type = own.text("InputType");
    const Vector preview = own.vector("PreviewValue");
    auto& values = input.properties.values;
    if (const Pin* pin = input.wired("Preview")) {
        input.type = "Reroute";
        input.pins = {{"Input", "Input", pin->wire}};
        return "";
    }
    input.pins.clear();
    values = {{"ParameterName", own.text("InputName")}, {"DefaultValue", preview}};
    if (type == "FunctionInput_MaterialAttributes") {
        input.type = "MakeMaterialAttributes";
    } else if (type.starts_with("FunctionInput_Texture")) {
        input.type = "TextureObjectParameter";
        values["SamplerType"] = std::string("SAMPLERTYPE_Color");
    } else if (type.ends_with("Bool") || type == "FunctionInput_Scalar") {
        input.type = type.ends_with("Bool") ? "StaticBoolParameter" : "ScalarParameter";
        values["DefaultValue"] = type.ends_with("Bool") ? Value(preview[0] != 0) : Value(preview[0]);
    } else {
        input.type = "VectorParameter";
        return type.ends_with('2') ? "rg" : type.ends_with('3') ? "rgb" : "";
    }
    return "";
}

bool gives_attributes(Project& project, const Asset& material, const std::string& pin) {
    Circuit circuit(project, {&material, &material}, Drawing::surface);
    const Step& origin =
        circuit.steps()[circuit.origin(circuit.follow({0, material.graph.result()}, pin)->step)];
    return origin.node->type.ends_with("MaterialAttributes") && origin.attribute.empty();
}

}  // namespace

Asset preview_material(Project& project, Asset function) {
    std::vector<Node>& nodes = function.graph.nodes;
    Node result{.name = std::string(result_node), .type = std::string(result_node)};
    std::map<int, std::string> masks;
    for (int i = 0; i < std::ssize(nodes); ++i) {
        if (nodes[i].type == "FunctionInput") masks[i] = make_parameter(nodes[i]);
        if (nodes[i].type == "FunctionOutput" || nodes[i].type == "MaterialLayerOutput")
            result.pins.push_back({nodes[i].name, nodes[i].properties.text("OutputName"), {.node = i}});
    }
    for (Node& node : nodes) {
        for (Pin& pin : node.pins) {
            if (pin.wire.mask.empty() && masks.contains(pin.wire.node)) pin.wire.mask = masks[pin.wire.node];
        }
    }
    function.kind = AssetKind::material;
    nodes.push_back(result);

    std::map<std::string, Wire> wires;
    for (const Pin& output : result.pins) {
        if (gives_attributes(project, function, output.name))
            wires.emplace("MaterialAttributes", output.wire);
        for (const auto& [word, pin] :
             {std::pair("color", "BaseColor"), {"normal", "Normal"}, {"rough", "Roughness"}}) {
            if (plain_name(output.label).find(word) != std::string::npos) wires.emplace(pin, output.wire);
        }
    }
    if (wires.empty() && !result.pins.empty()) wires.emplace("BaseColor", result.pins[0].wire);
    nodes.back().pins.clear();
    for (const auto& [pin, wire] : wires) nodes.back().pins.push_back({pin, pin, wire});
    nodes.back().properties.values = {{"bTangentSpaceNormal", true},
                                      {"bUseMaterialAttributes", wires.contains("MaterialAttributes")}};
    return function;
}

}  // namespace gt::unreal
