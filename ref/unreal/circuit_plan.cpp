#include "unreal/circuit_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "unreal/limits.hpp"
#include "unreal/node_classes.hpp"

namespace gt::unreal {
namespace {

/// The pin that a node hands on when a desktop GPU draws the main view at high quality. Where that pin is
/// unwired, "Default" serves.
std::string_view handed_on(std::string_view type, Drawing drawing) {
    static const std::map<std::string_view, std::string_view> pins{{"Reroute", "Input"},
                                                                   {"NamedRerouteDeclaration", "Input"},
                                                                   {"NamedRerouteUsage", "Input"},
                                                                   {"FunctionOutput", "A"},
                                                                   {"MaterialLayerOutput", "A"},
                                                                   {"VirtualTextureFeatureSwitch", "Yes"},
                                                                   {"QualitySwitch", "Inputs[1]"},
                                                                   {"FeatureLevelSwitch", "Inputs[3]"},
                                                                   {"ShadingPathSwitch", "Inputs[0]"},
                                                                   {"RayTracingQualitySwitch", "Normal"},
                                                                   {"PathTracingQualitySwitch", "Normal"},
                                                                   {"ShadowReplace", "Default"},
                                                                   {"NaniteReplace", "Default"},
                                                                   {"GIReplace", "Default"},
                                                                   {"ReflectionCapturePassSwitch", "Default"},
                                                                   {"LightmassReplace", "Realtime"},
                                                                   {"MaterialProxyReplace", "Realtime"},
                                                                   {"PreviousFrameSwitch", "CurrentFrame"},
                                                                   {"ShaderStageSwitch", "PixelShader"},
                                                                   {"DistanceFieldsRenderingSwitch", "Yes"}};
    if (type == "RuntimeVirtualTextureReplace")
        return drawing == Drawing::pages ? "VirtualTextureOutput" : "Default";
    const auto found = pins.find(type);
    return found == pins.end() ? "" : found->second;
}

/// Whether a pin takes whatever its node gives, so that attributes go through it.
bool mixes(const Node& node, const Pin& pin) {
    static const std::set<std::string_view> types{"BlendMaterialAttributes", "LandscapeLayerWeight",
                                                  "LandscapeLayerSwitch", "StaticSwitch"};
    if (node.type == "LandscapeLayerBlend") return pin.name.ends_with(".LayerInput");
    if (node.type == "If") return pin.name.size() > 1;
    return types.contains(node.type) && pin.name != "Alpha" && pin.name != "Value";
}

bool makes_attributes(const Node& node, int output) {
    return node.type == "MakeMaterialAttributes" || node.type == "SetMaterialAttributes" ||
           node.type == "BlendMaterialAttributes" || node.type == "MaterialAttributeLayers" ||
           (node.type == "GetMaterialAttributes" && output == 0);
}

/// Counts a level of recursion while it lives.
struct Nested {
    int& depth;
    explicit Nested(int& counter) : depth(++counter) {}
    ~Nested() { --depth; }
};

}  // namespace

Circuit::Request Circuit::Planner::source_of(int scope, const Pin& pin, std::string_view attribute) const {
    const Asset& owner = *circuit_.scopes_[scope].asset;
    const Node& node = owner.graph.nodes[pin.wire.node];
    const bool is_a_mask =
        pin.wire.output != 0 && !pin.wire.mask.empty() && output_name(owner, node, pin.wire.output).empty();
    return {scope, &node, is_a_mask ? 0 : pin.wire.output, std::string(attribute)};
}

Circuit::Plan Circuit::Planner::plan(const Request& request) {
    const std::string& type = request.node->type;
    if (type == "FunctionInput" && request.scope != 0) return out_of_function(request);
    std::optional<Plan> plan =
        type == "MaterialFunctionCall" ? into_function(request) : through_switch(request);
    if (!plan) plan = through_attributes(request);
    return plan ? *plan : compute(request);
}

Circuit::Plan Circuit::Planner::pass(int scope, const Pin* pin, std::string_view attribute) const {
    if (!pin || pin->wire.node < 0) return {.kind = StepKind::unset, .attribute = std::string(attribute)};
    return {.kind = StepKind::pass, .inputs = {{pin, source_of(scope, *pin, attribute)}}};
}

Circuit::Plan Circuit::Planner::compute(const Request& request) {
    const Node& node = *request.node;
    Plan plan;
    if (request.attribute.empty() && makes_attributes(node, request.output)) return plan;
    for (const Pin& pin : node.pins) {
        if (pin.wire.node < 0 || (node.type == "FunctionInput" && pin.name == "Preview")) continue;
        Request source = source_of(request.scope, pin, {});
        const bool is_call = node.type == "MaterialFunctionCall";
        if (is_call ? carries_attributes(source) : mixes(node, pin)) {
            if (is_call && request.attribute.empty()) continue;  // Which one it reads cannot be told.
            source.attribute = request.attribute;
        }
        plan.inputs.push_back({&pin, std::move(source)});
    }
    return plan;
}

std::optional<Circuit::Plan> Circuit::Planner::through_switch(const Request& request) {
    const Node& node = *request.node;
    if (node.type == "StaticSwitchParameter" || node.type == "StaticSwitch") {
        const auto on = decide(request);
        if (!on) return std::nullopt;
        return pass(request.scope, node.wired(*on ? "A" : "B"), request.attribute);
    }
    const std::string_view name = handed_on(node.type, circuit_.drawing_);
    if (name.empty()) return std::nullopt;
    const Pin* pin = node.wired(name);
    return pass(request.scope, pin ? pin : node.wired("Default"), request.attribute);
}

std::optional<bool> Circuit::Planner::decide(const Request& request) {
    const Node& node = *request.node;
    const auto is_on = [&](const Node& source) { return circuit_.material_.value_of(source) == Value(true); };
    if (node.type == "StaticSwitchParameter") return is_on(node);
    const Pin* value = node.wired("Value");
    if (!value) return node.properties.flag("DefaultValue");
    const Nested nested(circuit_.recursion_);
    if (nested.depth > limit::depth)
        circuit_.fail({request.scope, &node},
                      fmt::format("is decided by switches more than {} deep", limit::depth));
    const Step& source =
        circuit_.steps_[circuit_.origin(circuit_.step_for(source_of(request.scope, *value, {})))];
    if (source.node->type == "StaticBool" || source.node->type == "StaticBoolParameter")
        return is_on(*source.node);
    if (source.node->type == "FunctionInput" && source.kind == StepKind::unset)
        return source.node->properties.vector("PreviewValue")[0] != 0;
    return std::nullopt;
}

std::optional<Circuit::Plan> Circuit::Planner::through_attributes(const Request& request) const {
    const Node& node = *request.node;
    if (node.type == "BreakMaterialAttributes" ||
        (node.type == "GetMaterialAttributes" && request.output > 0)) {
        const std::string attribute =
            output_name(*circuit_.scopes_[request.scope].asset, node, request.output);
        return pass(request.scope, node.wired("MaterialAttributes"), attribute);
    }
    if (request.attribute.empty()) return std::nullopt;
    if (node.type == "GetMaterialAttributes")
        return pass(request.scope, node.wired("MaterialAttributes"), request.attribute);
    if (node.type == "MakeMaterialAttributes") {
        const Pin* pin = node.wired(request.attribute);
        return pass(request.scope, pin, pin ? "" : request.attribute);
    }
    if (node.type != "SetMaterialAttributes") return std::nullopt;
    for (const Pin& pin : node.pins)
        if (pin.label == request.attribute && pin.wire.node >= 0) return pass(request.scope, &pin, {});
    return pass(request.scope, node.wired("Inputs[0]"), request.attribute);
}

std::optional<Circuit::Plan> Circuit::Planner::into_function(const Request& request) {
    const auto inner = circuit_.enter({request.scope, request.node});
    if (!inner) return std::nullopt;
    const std::string& id =
        request.node->properties.text(element("FunctionOutputs", request.output, "ExpressionOutputId"));
    const std::string name =
        output_name(*circuit_.scopes_[request.scope].asset, *request.node, request.output);
    for (const auto& [key, wanted] : {std::pair("Id", id), std::pair("OutputName", name)}) {
        for (const Node& node : circuit_.scopes_[*inner].asset->graph.nodes) {
            if ((node.type == "FunctionOutput" || node.type == "MaterialLayerOutput") &&
                node.properties.text(key) == wanted)
                return Plan{.kind = StepKind::pass,
                            .inputs = {{nullptr, {*inner, &node, 0, request.attribute}}}};
        }
    }
    return Plan{.kind = StepKind::unset};
}

Circuit::Plan Circuit::Planner::out_of_function(const Request& request) const {
    const Scope& scope = circuit_.scopes_[request.scope];
    const Properties& input = request.node->properties;
    const std::vector<Pin>& pins = scope.call->pins;
    auto argument = std::ranges::find_if(pins, [&](const Pin& pin) {
        const std::string entry = pin.name.substr(0, pin.name.find('.'));
        return scope.call->properties.text(entry + ".ExpressionInputId") == input.text("Id");
    });
    if (argument == pins.end()) argument = std::ranges::find(pins, input.text("InputName"), &Pin::label);
    if (argument != pins.end() && argument->wire.node >= 0)
        return pass(scope.parent, &*argument, request.attribute);
    return pass(request.scope, request.node->wired("Preview"), request.attribute);
}

bool Circuit::Planner::carries_attributes(Request request) {
    // A cycle ends the search, and is reported when the wire is followed.
    for (std::set<std::pair<int, const Node*>> seen; seen.emplace(request.scope, request.node).second;) {
        const Node& node = *request.node;
        if (makes_attributes(node, request.output)) return true;
        if (node.type == "BreakMaterialAttributes" || node.type == "GetMaterialAttributes") return false;
        if (node.type == "FunctionInput")
            return node.properties.text("InputType") == "FunctionInput_MaterialAttributes";
        const auto next =
            node.type == "MaterialFunctionCall" ? into_function(request) : through_switch(request);
        if (next && next->inputs.empty()) return false;
        if (next) {
            request = next->inputs[0].source;
            continue;
        }
        if (node.type == "MaterialFunctionCall") {  // Epic's layer functions.
            const std::string output =
                output_name(*circuit_.scopes_[request.scope].asset, node, request.output);
            return output.find("Material") != std::string::npos;
        }
        const auto mixed = std::ranges::find_if(
            node.pins, [&](const Pin& pin) { return pin.wire.node >= 0 && mixes(node, pin); });
        if (mixed == node.pins.end()) return false;
        request = source_of(request.scope, *mixed, {});
    }
    return false;
}

}  // namespace gt::unreal
