#include <fmt/core.h>

#include <algorithm>

#include "explain/wiring/survey.hpp"

namespace gt::wiring {
namespace {

std::string_view space_word(Space space) { return space == Space::world ? "world" : "tangent"; }

std::string_view transform_to(Space space) {
    return space == Space::world ? "a TransformVector (Tangent to World)"
                                 : "a TransformVector (World to Tangent)";
}

/// What the artist sees where a normal is taken for one of the other space.
std::string_view symptom_of(const Traits& wrong) {
    if (wrong.space == Space::tangent)
        return "That part is lit as if it were level, whichever way it faces: too dark or too bright, and "
               "flat";
    return wrong.is_pages
               ? "The ground's normal is turned by the mesh's own tangents, so the base is lit unlike the "
                 "ground beside it: too dark or too bright"
               : "The normal is turned by the surface's tangents twice, so the light falls on the wrong "
                 "faces";
}

/// Walks up from a pin, knowing at each node which space is wanted below it.
class NormalCheck {
public:
    NormalCheck(unreal::Circuit& circuit, Space pages) : circuit_(circuit), flow_(circuit, pages) {}

    std::vector<Finding> run(const unreal::Link& link, Space wanted, bool strict) {
        const Traits normal = flow_.at(link);
        const bool is_bare_map =
            normal.space == Space::tangent && step(normal.source).node->type != "Transform";
        if (is_other(normal, wanted) && (strict || !is_bare_map)) at_material(link, normal, wanted);
        if (wanted == Space::world && normal.space == wanted && normal.unnormalised >= 0)
            not_normalised(normal);

        std::set<int> seen;
        for (open_ = {{link, wanted == Space::unknown ? Space::world : wanted}}; !open_.empty();) {
            const auto [next, space] = open_.back();
            open_.pop_back();
            if (flow_.at(next).space != Space::unknown && seen.insert(next.step).second)
                visit(next.step, space);
        }
        return std::move(findings_);
    }

private:
    const unreal::Step& step(int index) const { return circuit_.steps()[index]; }

    static bool is_other(const Traits& traits, Space wanted) {
        return (wanted == Space::tangent && traits.space == Space::world) ||
               (wanted == Space::world && traits.space == Space::tangent && !traits.projected);
    }

    void visit(int index, Space wanted) {
        const unreal::Step& here = step(index);
        if (const unreal::Link* input = here.input("Input"); input && here.node->type == "Transform") {
            const Space from = transform_space(*here.node, "TransformSourceType");
            if (is_other(flow_.at(*input), from)) at_transform(index, flow_.at(*input), wanted);
            if (from != Space::unknown) open_.emplace_back(*input, from);
            return;
        }
        const std::vector<unreal::Link> sides = flow_.carriers(here);
        for (const unreal::Link& side : sides) open_.emplace_back(side, wanted);
        const auto right =
            std::ranges::find(sides, wanted, [&](const auto& side) { return flow_.at(side).space; });
        const auto wrong =
            std::ranges::find_if(sides, [&](const auto& side) { return is_other(flow_.at(side), wanted); });
        if (right != sides.end() && wrong != sides.end() && flow_.at({nullptr, index}).space == Space::mixed)
            at_mix(index, *right, *wrong, wanted);
    }

    /// A switch on the way whose other side is in the wanted space, as advice. Else empty.
    std::string switch_that_cures(const unreal::Link& link, Space wanted) {
        for (int index = link.step; step(index).kind == unreal::StepKind::pass;
             index = step(index).inputs[0].step) {
            const unreal::Step& here = step(index);
            if (!here.node->type.starts_with("StaticSwitch")) continue;
            const bool is_on = here.inputs[0].pin->name == "A";
            const unreal::Place place{here.scope, here.node};
            const auto other = circuit_.follow(place, is_on ? "B" : "A", here.attribute);
            const auto value = circuit_.follow(place, "Value");
            const std::string& name = (value ? step(circuit_.origin(value->step)).node : here.node)
                                          ->properties.text("ParameterName");
            if (!other || name.empty() || flow_.at(*other).space != wanted) continue;
            // Only the same normal, transformed: the other side of most switches is the blend turned off.
            const unreal::Step& turned = step(flow_.at(*other).source);
            const unreal::Link* input = turned.node->type == "Transform" ? turned.input("Input") : nullptr;
            if (input != nullptr && flow_.at(*input).source == flow_.at(link).source)
                return fmt::format("switch {} \"{}\", which takes that wire through {}; or ",
                                   is_on ? "off" : "on", name, transform_to(wanted));
        }
        return {};
    }

    std::string cure(const unreal::Link& link, Space wanted, std::string_view pin) {
        const int source = flow_.at(link).source;
        const unreal::Node& node = *step(source).node;
        if (node.type == "Transform" && transform_space(node, "TransformSourceType") == wanted)
            return fmt::format("remove {}", Spot(circuit_, source).text());
        const std::string wire =
            step(link.step).attribute.empty()
                ? fmt::format("the wire into {}", pin)
                : fmt::format("the wire from {} that leads to {}", Spot(circuit_, source).text(), pin);
        return fmt::format("{}put {} on {}", switch_that_cures(link, wanted), transform_to(wanted), wire);
    }

    void add_mixed(std::vector<int> steps, std::string message, std::string fix) {
        Finding& finding =
            findings_.emplace_back(Finding{"normal-spaces-mixed", {}, std::move(message), std::move(fix)});
        steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
        for (const int index : steps) finding.nodes.emplace_back(circuit_, index);
    }

    void at_mix(int index, const unreal::Link& right, const unreal::Link& wrong, Space wanted) {
        const Traits good = flow_.at(right);
        const Traits bad = flow_.at(wrong);
        add_mixed({index, bad.source, good.source},
                  fmt::format("It mixes a {}-space normal, from {}, with a {}-space one, from {}. {}",
                              space_word(bad.space), Spot(circuit_, bad.source).text(),
                              space_word(good.space), Spot(circuit_, good.source).text(), symptom_of(bad)),
                  cure(wrong, wanted, fmt::format("its pin {}", wrong.pin->label)));
    }

    void at_transform(int index, const Traits& input, Space wanted) {
        add_mixed(
            {index, input.source},
            fmt::format("Its input, from {}, is in {} space already. {}", Spot(circuit_, input.source).text(),
                        space_word(input.space), symptom_of(input)),
            input.space == wanted ? "remove it" : fmt::format("make it {}", transform_to(wanted)));
    }

    void at_material(const unreal::Link& link, const Traits& normal, Space wanted) {
        const std::string& material = circuit_.material().base->name;
        const bool is_on = wanted == Space::tangent;
        add_mixed(
            {circuit_.origin(link.step), normal.source},
            fmt::format(
                "Its {}-space normal reaches the Normal pin of {}, which has Tangent Space Normal {}. {}",
                space_word(normal.space), material, is_on ? "on" : "off", symptom_of(normal)),
            fmt::format("{}; or switch {} Tangent Space Normal in {}, if none of its instances needs it {}",
                        cure(link, wanted, "the Normal pin"), is_on ? "off" : "on", material,
                        is_on ? "on" : "off"));
    }

    void not_normalised(const Traits& normal) {
        findings_.push_back(
            {"normal-not-normalised",
             {Spot(circuit_, normal.unnormalised)},
             "A mix of two unit normals is shorter than 1, and this one reaches a world-space Normal pin "
             "as it is. Unless the engine renormalises that pin, the fade band is darker than both sides",
             "put a Normalize on the wire that leaves it"});
    }

    unreal::Circuit& circuit_;
    Flow flow_;
    std::vector<std::pair<unreal::Link, Space>> open_;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> check_normal(unreal::Circuit& circuit, Space pages, const unreal::Link& link,
                                  Space wanted, bool strict) {
    return NormalCheck(circuit, pages).run(link, wanted, strict);
}

}  // namespace gt::wiring
