#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "explain/wiring/survey.hpp"

namespace gt::wiring {
namespace {

/// An RVT output's pins, beside what the same material shows on its surface.
class OutputCheck {
public:
    OutputCheck(unreal::Circuit& circuit, unreal::Place place)
        : circuit_(circuit), place_(place), flow_(circuit, Space::unknown), output_{Spot(circuit, place)} {}

    PageOutput run(std::vector<Finding>& findings) {
        for (const unreal::Pin& pin : place_.node->pins)
            if (circuit_.follow(place_, pin.name)) output_.pins.insert(pin.name);
        if (auto finding = defaults_in_place_of_surface()) findings.push_back(std::move(*finding));
        if (auto finding = constant_in_place_of("BaseColor")) findings.push_back(std::move(*finding));
        if (auto finding = height_not_z()) findings.push_back(std::move(*finding));
        output_.flat_normal = constant_in_place_of("Normal");
        if (const auto normal = circuit_.follow(place_, "Normal")) {
            find_normal_space(*normal);
            std::ranges::move(check_normal(circuit_, Space::unknown, *normal, Space::unknown, false),
                              std::back_inserter(findings));
        }
        return std::move(output_);
    }

private:
    const unreal::Step& origin(const unreal::Link& link) const {
        return circuit_.steps()[circuit_.origin(link.step)];
    }

    /// Whether the surface has something of its own there, and not the pages read back.
    bool surface_varies(std::string_view attribute) {
        const auto surface = circuit_.result(attribute);
        return surface && flow_.at(*surface).depends(on::pixel) && !flow_.at(*surface).depends(on::pages);
    }

    std::optional<Finding> defaults_in_place_of_surface() {
        std::vector<std::string> pins;
        int culprit = -1;
        for (const char* pin : {"BaseColor", "Specular", "Roughness", "Normal"}) {
            const auto link = circuit_.follow(place_, pin);
            if (!link || origin(*link).kind != unreal::StepKind::unset) continue;
            const std::string& type = origin(*link).node->type;
            const bool has_no_input = type == "GetMaterialAttributes" || type == "BreakMaterialAttributes";
            // A writer may leave out the lesser attributes on purpose.
            if (!has_no_input && !(pin == std::string_view("BaseColor") && surface_varies(pin))) continue;
            pins.emplace_back(pin);
            if (culprit < 0) culprit = circuit_.origin(link->step);
        }
        if (pins.empty()) return std::nullopt;
        return Finding{
            "wire-overridden",
            {Spot(circuit_, culprit), output_.spot},
            fmt::format("Nothing is wired into it, so the RVT output gets only defaults for {}. Whatever "
                        "reads the pages fades into a blank surface, not into the ground",
                        word_list(pins, "and", 4)),
            "wire the surface into it, or straight into the pins of the RVT output"};
    }

    std::optional<Finding> constant_in_place_of(const std::string& pin) {
        const auto link = circuit_.follow(place_, pin);
        // With an opacity it is a stamp, such as a road or a footprint, and may well be one colour.
        if (!link || output_.pins.contains("Opacity") || origin(*link).kind == unreal::StepKind::unset ||
            flow_.at(*link).depends(~0U) || !surface_varies(pin))
            return std::nullopt;
        return Finding{
            "wire-overridden",
            {Spot(circuit_, circuit_.origin(link->step)), output_.spot},
            fmt::format("This constant goes to the RVT output's {0}, while the surface's own {0} varies. "
                        "Whatever reads the pages fades into one flat value, not into the ground",
                        pin),
            fmt::format("wire the surface's {0} into the RVT output's {0} in its place{1}", pin,
                        pin == "Normal" ? ", through a TransformVector (Tangent to World)" : "")};
    }

    std::optional<Finding> height_not_z() {
        const auto link = circuit_.follow(place_, "WorldHeight");
        if (!link) return std::nullopt;
        const unsigned first = flow_.at(*link).channels[0];  // The pin is a scalar.
        if ((first & (on::world_z | on::page_height | on::unknown)) != 0) return std::nullopt;
        return Finding{
            "height-not-z",
            {Spot(circuit_, circuit_.origin(link->step)), output_.spot},
            fmt::format("It goes to the RVT output's WorldHeight, and {}. A blend by height is all "
                        "ground or all mesh, or fades along a line that ignores the ground",
                        (first & on::world_xy) != 0 ? "follows the world's x or y, not its z"
                                                    : "does not depend on the world's z"),
            "wire the Z (or B) of an Absolute World Position into WorldHeight in its place"};
    }

    void find_normal_space(const unreal::Link& normal) {
        output_.normal = flow_.at(normal).space;
        output_.normal_source = Spot(circuit_, circuit_.origin(normal.step));
        // Whatever made it, the value that also lights the surface is in the space of that pin.
        const auto surface = circuit_.result("Normal");
        if (output_.normal != Space::unknown || !surface || &origin(*surface) != &origin(normal)) return;
        const bool is_tangent =
            circuit_.material().base->graph.result()->properties.flag("bTangentSpaceNormal");
        output_.normal = is_tangent ? Space::tangent : Space::world;
    }

    unreal::Circuit& circuit_;
    unreal::Place place_;
    Flow flow_;
    PageOutput output_;
};

}  // namespace

PageOutput check_output(unreal::Circuit& circuit, unreal::Place place, std::vector<Finding>& findings) {
    return OutputCheck(circuit, place).run(findings);
}

}  // namespace gt::wiring
