#include "explain/wiring/wires.hpp"

#include <algorithm>

#include "explain/wiring/survey.hpp"

namespace gt::wiring {
namespace {

void add_wires(unreal::Circuit& circuit, const std::vector<unreal::Place>& sinks, Space pages,
               LiveWires& wires) {
    Flow flow(circuit, pages);
    const auto add = [&](unreal::Place place, const unreal::Link& link) {
        Space& space = wires[circuit.node_path(place)][link.pin->name];
        // A wire of attributes has the space of their normal.
        const unreal::Step& source = circuit.steps()[link.step];
        const bool is_bundle = !source.attribute.empty() && source.kind != unreal::StepKind::unset;
        if (space == Space::unknown && (!is_bundle || source.attribute == "Normal"))
            space = flow.at(link).space;
    };
    for (const unreal::Place sink : sinks) {
        wires[circuit.node_path(sink)];
        for (const unreal::Pin& pin : sink.node->pins) {
            const bool is_bundle = pin.name == "MaterialAttributes";
            if (sink.node->type == unreal::result_node &&
                is_bundle != sink.node->properties.flag("bUseMaterialAttributes"))
                continue;
            if (const auto link = circuit.follow(sink, pin.name, is_bundle ? "Normal" : "")) add(sink, *link);
        }
    }
    for (const unreal::Step& step : circuit.steps()) {
        wires[circuit.node_path({step.scope, step.node})];
        const unreal::Scope& scope = circuit.scopes()[step.scope];
        for (const unreal::Link& link : step.inputs) {
            if (!link.pin) continue;
            // A function's input takes a pin of the call.
            const bool is_own =
                std::ranges::any_of(step.node->pins, [&](const auto& pin) { return &pin == link.pin; });
            add(is_own ? unreal::Place{step.scope, step.node} : unreal::Place{scope.parent, scope.call},
                link);
        }
    }
}

}  // namespace

LiveWires live_wires(unreal::Project& project, const unreal::Material& material, Space pages) {
    LiveWires wires;
    unreal::Circuit surface(project, material, unreal::Drawing::surface);
    follow_outputs(surface);
    std::vector<unreal::Place> sinks;
    for (const unreal::Node& node : material.base->graph.nodes)
        if (node.type == unreal::result_node || node.type.ends_with("Output")) sinks.push_back({0, &node});
    add_wires(surface, sinks, pages, wires);
    unreal::Circuit writer(project, material, unreal::Drawing::pages);
    add_wires(writer, writer.find_all("RuntimeVirtualTextureOutput"), pages, wires);
    return wires;
}

}  // namespace gt::wiring
