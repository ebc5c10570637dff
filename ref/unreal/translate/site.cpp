#include "unreal/translate/site.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "unreal/node_classes.hpp"

namespace gt::unreal {
namespace {

/// Each level adds its own, and the sum is not known to be clamped.
Term noise(Site& site) {
    const Properties& own = site.own;
    double amplitude = 0;
    double share = 1;
    for (int level = 0; level < std::clamp(own.number("Levels"), 1.0, 100.0); ++level) {
        amplitude += share;
        share /= std::max(std::abs(own.number("LevelScale")), 0.1);
    }
    const bool turbulent = own.flag("bTurbulence");
    const auto output = [&](double t) {
        return std::lerp(own.number("OutputMin"), own.number("OutputMax"), t);
    };
    const auto [low, high] = std::minmax(
        {output(turbulent ? 0 : (1 - amplitude) / 2), output(turbulent ? amplitude : (1 + amplitude) / 2)});
    const std::string ours = fmt::format(
        "stand_in_noise({} * {})", cast(site.input("Position").value_or(Term{"world_position", 3}), 3).code,
        literal(own.number("Scale")).code);
    const std::string t = turbulent ? fmt::format("abs({})", ours) : fmt::format("0.5 * {} + 0.5", ours);
    return site.unknown(
        {fmt::format("lerp({}, {}, {})", literal(output(0)).code, literal(output(1)).code, t)}, {low, high});
}

/// An input that the result may resemble, so that the picture stays recognisable.
Term likely_stand_in(Site& site) {
    const std::string& attribute = site.step.attribute;
    const std::string output = plain_name(site.output());
    const Link* best = nullptr;
    for (const Link& link : site.step.inputs) {
        if (site.walk.value_of(link).is_texture()) continue;
        const std::string pin = plain_name(link.pin->label);
        if (!attribute.empty() && site.walk.circuit().steps()[link.step].attribute.empty()) continue;
        if (best == nullptr || (!pin.empty() && output.find(pin) != std::string::npos)) best = &link;
    }
    if (!attribute.empty()) return best != nullptr ? site.take(*best) : attribute_default(attribute);
    return cast(best != nullptr ? site.take(*best) : literal(0.5), open_width);
}

}  // namespace

Site::Site(Walk& its_walk, const Step& its_step)
    : walk(its_walk), script(walk.script()), step(its_step), node(*step.node), own(node.properties) {}

Term Site::depend(Term value) {
    remarks.insert(value.remarks.begin(), value.remarks.end());
    textures.insert(value.textures.begin(), value.textures.end());
    if (fade.empty()) fade = value.fade;
    return value;
}

Term Site::take(const Link& link) { return depend(walk.value_of(link)); }

std::optional<Term> Site::input(std::string_view pin) {
    const Link* found = step.input(pin);
    const std::string wanted = plain_name(pin);
    for (const Link& link : step.inputs) {
        if (found == nullptr && !wanted.empty() && link.pin != nullptr &&
            plain_name(link.pin->label) == wanted)
            found = &link;
    }
    return found == nullptr || walk.dangles(*found) ? std::nullopt : std::optional(take(*found));
}

Term Site::helper(const std::string& name, Term value) {
    const std::string whole = part();
    NodeLine line = walk.line_of({step.scope, &node}, whole.empty() ? name : whole + "_" + name);
    for (const std::string& probe : std::exchange(line.probes, {})) script.probes.erase(probe);
    return script.assign(std::move(value), line);
}

void Site::assume(const std::string& name, const std::string& formula) {
    remarks.insert(script.remark({.kind = Remark::Kind::assumed, .name = name, .text = formula}));
}

Term Site::unknown(const Term& shown, Range range, const std::string& why) {
    if (const auto given = supplied_value(*this)) return *given;
    const std::string name =
        output().empty() || output() == "Result" ? subject() : subject() + "." + output();
    for (const std::string& key : {subject(), name}) {
        if (const auto stated = script.setup.ranges.find(plain_name(key));
            stated != script.setup.ranges.end())
            range = stated->second;
    }
    remarks.insert(script.remark(
        {.kind = Remark::Kind::unknown,
         .name = name,
         .text = why,
         .range = range,
         .signature = why.empty() || node.type == "Custom" ? signature_for(*this, shown.width) : ""}));
    Term value = helper("stand_in", shown);
    value.code = fmt::format("UNKNOWN{}({}, {}, {})", shown.components(), value.code, literal(range.low).code,
                             literal(range.high).code);
    return value;
}

std::string Site::subject() const {
    if (node.type == "Custom") return own.text("Description");
    return node.type == "MaterialFunctionCall" ? node_title(node) : node.type;
}

std::string Site::output() const { return output_name(owner(), node, step.output); }

std::string Site::part() const {
    if (!step.attribute.empty()) return step.attribute;
    return output() == "Result" ? "" : output();
}

const Asset& Site::owner() const { return *walk.circuit().scopes()[step.scope].asset; }

Term computed(Site& site) {
    if (site.node.type == "Noise") return noise(site);
    for (const auto family :
         {parameter_value, texture_value, page_value, layer_value, custom_value, vector_value, by_formula}) {
        const std::optional<Term> value = family(site);
        if (!value) continue;
        const auto uses = [&](std::string_view word) { return value->code.find(word) != std::string::npos; };
        if (site.walk.drawing() == Drawing::pages &&
            (uses("scene_camera") || uses("CAMERA_") || uses("_CAMERA")))
            return site.unknown(*value, {}, "pages are drawn without the scene's camera");
        if (site.script.setup.landscape && uses("scene_bounds"))
            return site.unknown(*value, {}, "each component of a landscape has its own");
        return *value;
    }
    return site.unknown(likely_stand_in(site));
}

}  // namespace gt::unreal
