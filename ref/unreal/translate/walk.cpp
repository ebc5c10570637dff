#include "unreal/translate/walk.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "unreal/node_classes.hpp"
#include "unreal/translate/site.hpp"

namespace gt::unreal {
namespace {

int width_of_input(const std::string& type) {
    if (type == "FunctionInput_Scalar" || type.ends_with("Bool")) return 1;
    return type.starts_with("FunctionInput_Vector") && type.back() >= '2' && type.back() <= '4'
               ? type.back() - '0'
               : open_width;
}

Term passed_on(Site& site) {
    Term value = site.take(site.step.inputs[0]);
    if (site.node.type != "FunctionInput" || value.is_texture()) return value;
    const int width = width_of_input(site.own.text("InputType"));
    return width == open_width ? value : cast(value, width);
}

Term unwired(Site& site) {
    const std::string& type = site.node.type;
    if (!site.step.attribute.empty()) {
        Term usual = attribute_default(site.step.attribute);
        if (type == "GetMaterialAttributes" || type == "BreakMaterialAttributes")
            return site.unknown(usual, {}, "it has no input");
        site.assume("an attribute that nothing sets", "as an unwired pin of the material");
        return usual;
    }
    if (type == "FunctionInput")
        return literal(site.own.vector("PreviewValue"), width_of_input(site.own.text("InputType")));
    return site.unknown(literal({}, open_width), {}, "a pin that it needs is unwired");
}

}  // namespace

Walk::Walk(Script& script, Drawing drawing)
    : script_(script), drawing_(drawing), circuit_(script.project, script.material, drawing) {}

Term Walk::result(const std::string& attribute) {
    const Term usual = attribute_default(attribute);
    if (const auto link = circuit_.result(attribute); link && !dangles(*link))
        return cast(follow(*link), usual.width);
    const Properties& own = script_.material.base->graph.result()->properties;
    const auto constant = own.values.find(attribute + ".Constant");
    return constant == own.values.end() || own.flag("bUseMaterialAttributes")
               ? usual
               : literal(numbers_of(constant->second), usual.width);
}

Term Walk::world_normal() {
    if (world_normal_) return *world_normal_;
    // This serves any node on the way that asks for it, which Unreal would refuse.
    world_normal_ = Term{"normalize(vertex_normal)", 3};
    const Node* node = script_.material.base->graph.result();
    Term normal = script_.assign(result("Normal"), line_of({0, node}, "Normal"));
    if (node->properties.flag("bTangentSpaceNormal")) {
        normal.code = fmt::format("side * TANGENT_TO_WORLD({})", normal.code);
        normal = script_.assign(normal, {.variable = "turned_normal"});
    }
    if (script_.setup.unit_normal || node->properties.flag("bTangentSpaceNormal"))
        normal.code = fmt::format("UNIT_OR({}, {})", normal.code, world_normal_->code);
    world_normal_ = script_.assign(normal, {.stage = "surface", .variable = "world_normal"});
    return *world_normal_;
}

const std::optional<Place>& Walk::page_output() {
    if (!page_output_) {
        const std::vector<Place> outputs = circuit_.find_all("RuntimeVirtualTextureOutput");
        page_output_.emplace(outputs.empty() ? std::nullopt : std::optional(outputs[0]));
    }
    return *page_output_;
}

std::optional<Term> Walk::written(std::string_view pin) {
    const std::optional<Place>& output = page_output();
    const auto link = output ? circuit_.follow(*output, pin) : std::nullopt;
    return link && !dangles(*link) ? std::optional(follow(*link)) : std::nullopt;
}

Walk& Walk::pages() {
    if (!pages_) pages_ = std::make_unique<Walk>(script_, Drawing::pages);
    return *pages_;
}

bool Walk::dangles(const Link& link) {
    const Step* step = &circuit_.steps()[link.step];
    const auto is_reroute = [&] { return step->node->type.find("Reroute") != std::string::npos; };
    while (is_reroute() && step->kind == StepKind::pass) step = &circuit_.steps()[step->inputs[0].step];
    if (!is_reroute()) return false;
    script_.remark({.name = "a pin wired to an empty reroute", .text = "unwired"});
    return true;
}

bool Walk::is_position(Link link, std::string_view mask) const {
    std::string taken;
    for (;;) {
        const Step& step = circuit_.steps()[link.step];
        const Properties& own = step.node->properties;
        if (link.pin != nullptr && taken.empty() && link.pin->wire.mask != "rgb") taken = link.pin->wire.mask;
        if (step.node->type == "WorldPosition")
            return taken == mask && !own.text("WorldPositionShaderOffset").starts_with("WPT_Camera");
        if (step.node->type == "ComponentMask" && taken.empty() && !step.inputs.empty()) {
            taken = channels_flagged(own);
        } else if (step.kind != StepKind::pass || step.node->type == "FunctionInput") {
            return false;
        }
        link = step.inputs[0];
    }
}

NodeLine Walk::line_of(Place place, const std::string& part) {
    const Asset& owner = *circuit_.scopes()[place.scope].asset;
    const auto [prefix, is_new] = prefixes_.try_emplace(place.scope);
    if (is_new && place.scope != 0) prefix->second = script_.names.take(identifier(owner.name)) + "_";
    constexpr std::string_view usual_start = "MaterialExpression";
    const std::string& name = place.node->name;
    std::string variable =
        prefix->second + identifier(name.substr(name.starts_with(usual_start) ? usual_start.size() : 0));
    if (!part.empty()) variable += "_" + identifier(part);
    // No word of HLSL's starts with a capital and holds an underscore.
    if (variable.find('_') == std::string::npos || variable[0] < 'A' || variable[0] > 'Z')
        variable.insert(0, "Node_");

    NodeLine line{.stage = drawing_ == script_.setup.drawing ? owner.name : "pages: " + owner.name,
                  .node = circuit_.node_path(place),
                  .title = node_title(*place.node) + (part.empty() ? "" : ": " + part),
                  .variable = variable};
    // A function's node also answers to its name alone, unless the material has one of that name.
    const bool is_taken =
        place.scope == 0 || std::ranges::count(script_.material.base->graph.nodes, name, &Node::name) > 0;
    const std::string& brief = is_taken ? line.node : name;
    for (const std::string& probe :
         {line.node, fmt::format("{}.{}", line.node, part), brief, fmt::format("{}.{}", brief, part)}) {
        if (!probe.ends_with('.') && script_.probes.insert(probe).second) line.probes.push_back(probe);
    }
    return line;
}

Term Walk::value_of(const Link& link) const {
    return masked(values_.at(link.step), link.pin != nullptr ? link.pin->wire.mask : "");
}

/// With a stack of its own, since a chain of nodes may be longer than the thread's is deep.
Term Walk::follow(const Link& link) {
    for (std::vector<int> stack{link.step}; !stack.empty();) {
        const int index = stack.back();
        const std::size_t waiting = stack.size();
        const Step& step = circuit_.steps()[index];
        for (auto input = step.inputs.rbegin(); input != step.inputs.rend(); ++input) {
            if (!values_.contains(input->step) && is_on_painted_layer(script_, step, *input))
                stack.push_back(input->step);
        }
        if (stack.size() > waiting) continue;
        stack.pop_back();
        if (!values_.contains(index)) write(index);
    }
    return value_of(link);
}

void Walk::write(int index) {
    const Step& step = circuit_.steps()[index];
    Site site(*this, step);
    Term value = step.kind == StepKind::pass    ? passed_on(site)
                 : step.kind == StepKind::unset ? unwired(site)
                                                : computed(site);
    if (!step.attribute.empty()) value = cast(value, attribute_default(step.attribute).width);
    value.remarks.insert(site.remarks.begin(), site.remarks.end());
    value.textures.insert(site.textures.begin(), site.textures.end());
    if (value.fade.empty()) value.fade = site.fade;
    if (!value.is_texture()) value = script_.assign(value, line_of({step.scope, step.node}, site.part()));
    values_[index] = std::move(value);
}

}  // namespace gt::unreal
