#include "trial.hpp"

#include <algorithm>
#include <cmath>

#include "support/spoil_capture.hpp"

namespace gt::trials {
namespace {

Trial fault_trial(Scene scene, Fault fault) {
    scene.faults.add(fault);
    const std::string name(fault_name(fault));
    return {Group::fault, name, {name}, scene};
}

void add_capture_mistakes(const Scene& scene, Dice& dice, std::vector<Trial>& trials) {
    const auto add = [&](const std::string& name, const Scene& drawn,
                         const std::function<void(Image&)>& spoil) {
        trials.push_back({Group::capture_mistake, name, {name}, drawn, spoil});
    };
    add("flipped-vertically", scene, test::flip_vertically);
    add("red-blue-swapped", scene, test::swap_red_and_blue);
    add("gamma-encoded", scene, test::gamma_encode);
    Scene shifted = scene;
    shifted.camera.d3d9_pixel_centre = dice.chance(0.5);
    add("half-pixel-offset", shifted,
        shifted.camera.d3d9_pixel_centre ? nullptr : test::copy_half_a_pixel_off);
}

/// Three digits, as someone would type them.
double mistype(double value, Dice& dice) {
    const double factor = dice.between(1.3, 4);
    const double wrong = dice.chance(0.5) ? value * factor : value / factor;
    const double step = std::pow(10, std::floor(std::log10(wrong)) - 2);
    return std::round(wrong / step) * step;
}

void add_parameters(const Scene& scene, Dice& dice, std::vector<Trial>& trials) {
    const auto add = [&](const std::string& name, const std::vector<double>& value) -> Scene& {
        return trials.emplace_back(Trial{Group::parameter, name, {name}, scene, nullptr, value}).drawn;
    };
    if (scene.terrain.technique.family == Family::terrain400) {
        const double transition = mistype(max(scene.terrain.transition, 0.01), dice);
        add("transition-mistyped", {transition}).terrain.transition = transition;
    }
    if (scene.meshes.empty()) return;
    const Blend& blend = scene.meshes[0].blend;
    const double start = mistype(blend.fade_range / 4, dice);
    add("fade-start-mistyped", {start}).meshes[0].blend.fade_start = start;
    const double range = mistype(blend.fade_range, dice);
    add("fade-range-mistyped", {range}).meshes[0].blend.fade_range = range;
    const Rgb<double> tint{0.3 + dice.below(60) / 100.0, 0.3 + dice.below(60) / 100.0,
                           0.3 + dice.below(60) / 100.0};
    add("tint-mistyped", {tint.x, tint.y, tint.z}).meshes[0].blend.tint = tint;
}

/// A fault on top of another fault, of a capture mistake, and of a mistyped parameter.
void add_pairs(const std::vector<Fault>& faults, Dice& dice, std::vector<Trial>& trials) {
    for (const Group other : {Group::fault, Group::fault, Group::capture_mistake, Group::parameter}) {
        std::vector<Trial> partners = trials;
        std::erase_if(partners, [&](const Trial& trial) { return trial.group != other; });
        Trial pair = partners[static_cast<std::size_t>(dice.below(static_cast<int>(partners.size())))];
        const Fault fault = faults[static_cast<std::size_t>(dice.below(static_cast<int>(faults.size())))];
        if (pair.drawn.faults.has(fault)) continue;
        pair.drawn.faults.add(fault);
        pair.causes.emplace_back(fault_name(fault));
        pair.group = Group::pair;
        pair.row = "two at once";
        pair.value.clear();
        trials.push_back(pair);
    }
}

/// Two wrong bindings of a layer, and changes that no suspect describes, where naming none is right.
void add_foreign_changes(const Scene& scene, Dice& dice, std::vector<Trial>& trials) {
    const auto add = [&]() -> Scene& {
        return trials.emplace_back(Trial{Group::foreign, "an unlisted change", {}, scene}).drawn;
    };
    const auto add_named = [&](const std::string& name) -> Scene& {
        return trials.emplace_back(Trial{Group::parameter, name, {name}, scene}).drawn;
    };
    const double factor = dice.between(1.02, 1.5);
    add_named("uniform-mistyped").terrain.layers[1].scale *= factor;
    add().light.intensity *= factor;
    add_named("texture-green-flipped").terrain.layers[1].green_up = true;
    if (scene.meshes.empty()) return;
    add().meshes[0].blend.noise_tile *= factor;
    add().meshes[0].base_color = scene.terrain.layers[0].albedo;
}

}  // namespace

std::vector<Trial> plan_trials(const Scene& scene, Dice& dice) {
    std::vector<Trial> trials{{Group::correct, "none", {}, scene}};
    std::vector<Fault> faults(all_faults().begin(), all_faults().end());
    std::erase_if(faults, [&](Fault fault) { return !fault_applies(scene, fault); });
    for (const Fault fault : faults) trials.push_back(fault_trial(scene, fault));
    add_capture_mistakes(scene, dice, trials);
    add_parameters(scene, dice, trials);
    add_pairs(faults, dice, trials);
    add_foreign_changes(scene, dice, trials);
    return trials;
}

}  // namespace gt::trials
