#include <fmt/core.h>

#include <map>

#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/scene_fit.hpp"
#include "explain/diagnose/suspects.hpp"
#include "explain/diagnose/wording.hpp"
#include "render/shade/transition.hpp"
#include "scene/built_in_bindings.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

// A fit that changes more keys than this describes some other fault.
constexpr std::size_t most_mistyped = 3;

/// A scene key, and where its numbers are among a group's parameters.
struct FittedKey {
    std::string_view name;
    Slip slip;
    std::size_t first;
    std::size_t count = 1;
};

constexpr std::array<FittedKey, 5> blend_keys{{{"fade_range", Slip::fade_range_mistyped, 0},
                                               {"fade_start", Slip::fade_start_mistyped, 1},
                                               {"tint", Slip::tint_mistyped, 2, 3},
                                               {"roughness_value", Slip::roughness_value_mistyped, 5},
                                               {"noise_strength", Slip::noise_strength_mistyped, 6}}};

std::array<double*, 7> blend_numbers(Mesh& mesh) {
    Blend& b = mesh.blend;
    return {&b.fade_range, &b.fade_start,         &b.tint.x,        &b.tint.y,
            &b.tint.z,     &mesh.roughness_value, &b.noise_strength};
}

/// Meshes with the same values share a phrase.
Cause mistyped_cause(Slip slip, const std::vector<FittedValue>& fitted) {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> phrases;
    for (const FittedValue& value : fitted) {
        const auto alike = [&](const FittedValue& other) {
            return other.in_scene == value.in_scene && other.in_capture == value.in_capture;
        };
        if (&*std::ranges::find_if(fitted, alike) != &value) continue;
        if (phrases.size() == most_named) {
            phrases.emplace_back("yet other values on other meshes");
            break;
        }
        const auto meshes = std::ranges::count_if(fitted, alike);
        const std::string owner = meshes > 1 ? fmt::format("{} meshes", meshes) : value.mesh;
        phrases.push_back(fmt::format("{}{}{}{} where the scene has {}", number_list(value.in_capture),
                                      value.open_ended ? " (or some other value that way)" : "",
                                      owner.empty() ? "" : " on ", owner, number_list(value.in_scene)));
    }
    Cause cause = cause_of(slip);
    cause.fitted = fitted;
    cause.symptom = fmt::format("the capture used {} = {}", fitted.front().key, word_list(phrases));
    return cause;
}

std::optional<Hypothesis> transition_suspect(const Hypothesis& base, const HypothesisTester& tester,
                                             const Sample& sample) {
    const double given = base.scene.terrain.transition;
    const SceneNumbers numbers{
        .parameters = {{.positive = true, .scale = 1.5, .scan = {-4, -2, -1, 1, 2, 4, 6}}},
        .given = {{max(given, transition_floor)}},
        .assign = [](const GroupValues& values, Scene& scene) { scene.terrain.transition = values[0][0]; },
        .group_of = [](const SamplePoint&) { return std::size_t{0}; }};
    const SceneFit fit(base, tester, sample, numbers);
    const GroupValues found{{max(fit.solve()[0][0], transition_floor)}};
    if (found == numbers.given) return std::nullopt;
    Hypothesis hypothesis = fit.with(found);
    hypothesis.causes.push_back(mistyped_cause(
        Slip::transition_mistyped, {{"transition", "", {given}, found[0], fit.open_ended(found, 0, 1)[0]}}));
    return hypothesis;
}

/// The blending meshes that fail: each material instance may have its own slip.
struct MeshGroups {
    std::map<int, std::size_t> of_object;
    std::vector<std::string> names;
    GroupValues values;
};

MeshGroups failing_meshes(const Scene& scene, const Sample& sample) {
    MeshGroups groups;
    for (const int index : kernel_meshes(scene)) {
        Mesh mesh = scene.meshes[index];
        const auto fails = [&](const SamplePoint& point) {
            return point.failed && point.object == mesh.object;
        };
        if (!mesh.blend.enabled || groups.of_object.contains(mesh.object)) continue;
        if (std::ranges::none_of(sample.points, fails)) continue;
        groups.of_object[mesh.object] = groups.names.size();
        groups.names.push_back(mesh.name);
        groups.values.emplace_back();
        for (const double* number : blend_numbers(mesh)) groups.values.back().push_back(*number);
    }
    return groups;
}

SceneNumbers blend_numbers_of(const Scene& scene, const MeshGroups& groups) {
    std::vector<FitParameter> parameters(groups.values[0].size());
    parameters[0] = {.positive = true, .scale = 1.5, .scan = {-3, -2, -1, 1, 2}};
    parameters[1] = {.scale = groups.values[0][0], .scan = {-0.5, 0.3, 1, 3, 10}};
    // The strength of an unknown noise cannot be measured against ours.
    if (std::ranges::any_of(scene.meshes, [](const Mesh& m) { return m.blend.noise_unknown; }))
        parameters.pop_back();

    const auto assign = [&groups](const GroupValues& values, Scene& target) {
        for (Mesh& mesh : target.meshes) {
            const auto group = groups.of_object.find(mesh.object);
            if (group == groups.of_object.end()) continue;
            const auto numbers = blend_numbers(mesh);
            for (std::size_t p = 0; p < numbers.size(); ++p) *numbers[p] = values[group->second][p];
        }
    };
    return {parameters, groups.values, assign,
            [&groups](const SamplePoint& point) { return groups.of_object.at(point.object); }};
}

std::optional<Hypothesis> blend_suspect(const Hypothesis& base, const HypothesisTester& tester,
                                        const Sample& all) {
    const MeshGroups groups = failing_meshes(base.scene, all);
    if (groups.values.empty()) return std::nullopt;
    Sample on_meshes;
    for (std::size_t i = 0; i < all.points.size(); ++i) {
        if (groups.of_object.contains(all.points[i].object)) on_meshes.add(all.pixels[i], all.points[i]);
    }
    const SceneNumbers numbers = blend_numbers_of(base.scene, groups);
    const SceneFit fit(base, tester, on_meshes, numbers);
    const GroupValues found = fit.solve();

    Hypothesis hypothesis = fit.with(found);
    for (const FittedKey& key : blend_keys) {
        const auto part = [&](const std::vector<double>& values) {
            const auto own = std::span(values).subspan(key.first, key.count);
            return std::vector(own.begin(), own.end());
        };
        std::vector<bool> open;
        std::vector<FittedValue> fitted;
        for (std::size_t g = 0; g < found.size(); ++g) {
            if (part(found[g]) == part(groups.values[g])) continue;
            if (hypothesis.causes.size() == base.causes.size() + most_mistyped) return std::nullopt;
            if (open.empty()) open = fit.open_ended(found, key.first, key.count);
            fitted.push_back(
                {std::string(key.name), groups.names[g], part(groups.values[g]), part(found[g]), open[g]});
        }
        if (!fitted.empty()) hypothesis.causes.push_back(mistyped_cause(key.slip, fitted));
    }
    if (hypothesis.causes.size() == base.causes.size()) return std::nullopt;
    return hypothesis;
}

}  // namespace

std::vector<Suspect> parameter_suspects(const Scene& scene) {
    std::vector<Suspect> suspects;
    if (kernel_layers(scene).size() > 1 && terrain_bindings(scene).numbers.contains("transition"))
        suspects.emplace_back(transition_suspect);
    if (!scene.volumes.empty()) suspects.emplace_back(blend_suspect);
    return suspects;
}

}  // namespace gt
