#include <fmt/core.h>

#include <cmath>
#include <map>
#include <ranges>

#include "diagnose/advice.hpp"
#include "diagnose/fit.hpp"
#include "diagnose/score.hpp"
#include "diagnose/suspects.hpp"
#include "diagnose/wording.hpp"

namespace gt {
namespace {

constexpr std::size_t fit_pixels = 700;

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

/// Residuals of the shading layers, over the width of their bounds. `group_of` gives each point's group.
class ResidualModel {
public:
    ResidualModel(const Hypothesis& base, const Witness& witness, const Sample& sample,
                  const std::function<std::size_t(const SamplePoint&)>& group_of)
        : witness_(&witness), pixels_(sample.pixels) {
        constexpr double finest = 0.5 / 255;
        const Bounds bounds = witness.bounds(base, pixels_);
        for (std::size_t channel = first_channel("fade"); channel < frame_channels.size(); ++channel) {
            if (!witness.has(channel)) continue;
            for (std::size_t i = 0; i < pixels_.size(); ++i) {
                const double value =
                    witness.captured_value(base.layers[layer_holding(channel)], channel, pixels_[i]);
                const double width =
                    bounds.high.channels[channel].values[i] - bounds.low.channels[channel].values[i];
                if (!std::isfinite(value + width)) continue;
                terms_.push_back({group_of(sample.points[i]), channel, i, value, width / 2 + finest});
            }
        }
    }

    GroupValues residuals(const Hypothesis& hypothesis, std::size_t groups) const {
        const Image expected = witness_->expected(hypothesis, pixels_);
        GroupValues residuals(groups);
        for (const Term& term : terms_) {
            const double error = expected.channels[term.channel].values[term.point] - term.captured;
            residuals[term.group].push_back((std::isfinite(error) ? error : 1) / term.unit);
        }
        return residuals;
    }

private:
    struct Term {
        std::size_t group, channel, point;
        double captured, unit;
    };

    const Witness* witness_;
    std::vector<Pixel> pixels_;
    std::vector<Term> terms_;
};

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
        phrases.push_back(fmt::format("{}{}{} where the scene has {}", number_list(value.in_capture),
                                      owner.empty() ? "" : " on ", owner, number_list(value.in_scene)));
    }
    Cause cause = cause_of(slip);
    cause.fitted = fitted;
    cause.symptom = fmt::format("the capture used {} = {}", fitted.front().key, word_list(phrases));
    return cause;
}

std::optional<Hypothesis> transition_suspect(const Hypothesis& base, const Witness& witness,
                                             const Sample& all) {
    const Sample sample = all.thinned(fit_pixels);
    const ResidualModel model(base, witness, sample, [](const SamplePoint&) { return std::size_t{0}; });
    const double given = max(base.scene.terrain.transition, 0.001);
    Hypothesis hypothesis = base;
    const double found = fit_parameters({{.positive = true, .scale = 1.5, .scan = {-4, -2, -1, 1, 2, 4, 6}}},
                                        {{given}}, [&](const GroupValues& values) {
                                            hypothesis.scene.terrain.transition = values[0][0];
                                            return model.residuals(hypothesis, 1);
                                        })[0][0];
    hypothesis.scene.terrain.transition = max(found, 0.001);
    if (hypothesis.scene.terrain.transition == given) return std::nullopt;
    hypothesis.causes.push_back(
        mistyped_cause(Slip::transition_mistyped, {{.key = "transition",
                                                    .in_scene = {base.scene.terrain.transition},
                                                    .in_capture = {max(found, 0.001)}}}));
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
    for (Mesh mesh : scene.meshes) {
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

std::vector<Cause> mistyped_blend_keys(const MeshGroups& groups, const GroupValues& found) {
    std::vector<Cause> causes;
    for (const FittedKey& key : blend_keys) {
        const auto numbers = [&](const std::vector<double>& all) {
            const auto part = std::span(all).subspan(key.first, key.count);
            return std::vector(part.begin(), part.end());
        };
        std::vector<FittedValue> fitted;
        for (std::size_t g = 0; g < found.size(); ++g) {
            if (numbers(found[g]) == numbers(groups.values[g])) continue;
            fitted.push_back(
                {std::string(key.name), groups.names[g], numbers(groups.values[g]), numbers(found[g])});
        }
        if (!fitted.empty()) causes.push_back(mistyped_cause(key.slip, fitted));
    }
    return causes;
}

/// A device's legal error pulls a fit a little. A key is mistyped only if the bounds, too, need its new
/// value.
void restore_needless_keys(const MeshGroups& groups, const std::function<double(const GroupValues&)>& misfit,
                           GroupValues& found) {
    std::optional<double> least;
    for (const FittedKey& key : blend_keys | std::views::reverse) {
        GroupValues restored = found;
        for (std::size_t g = 0; g < found.size(); ++g)
            std::copy_n(&groups.values[g][key.first], key.count, &restored[g][key.first]);
        if (restored == found || restored == groups.values) continue;
        if (!least) least = misfit(found);
        if (misfit(restored) <= *least) found = restored;
    }
}

std::optional<Hypothesis> blend_suspect(const Hypothesis& base, const Witness& witness, const Sample& all) {
    const MeshGroups groups = failing_meshes(base.scene, all);
    if (groups.values.empty()) return std::nullopt;
    std::vector<std::size_t> on_meshes;
    for (std::size_t i = 0; i < all.points.size(); ++i) {
        if (groups.of_object.contains(all.points[i].object)) on_meshes.push_back(i);
    }
    const ResidualModel model(base, witness, all.pick(on_meshes, fit_pixels),
                              [&](const SamplePoint& point) { return groups.of_object.at(point.object); });

    Hypothesis hypothesis = base;
    const auto assign = [&](const GroupValues& values) {
        for (Mesh& mesh : hypothesis.scene.meshes) {
            const auto group = groups.of_object.find(mesh.object);
            if (group == groups.of_object.end()) continue;
            const auto numbers = blend_numbers(mesh);
            for (std::size_t p = 0; p < values[0].size(); ++p) *numbers[p] = values[group->second][p];
        }
    };
    std::vector<FitParameter> parameters(groups.values[0].size());
    parameters[0] = {.positive = true, .scale = 1.5, .scan = {-2, -1, 1, 2}};
    parameters[1] = {.scale = groups.values[0][0], .scan = {-0.5, 0.3, 1}};
    // The strength of an unknown noise cannot be measured against ours.
    if (std::ranges::any_of(base.scene.meshes, [](const Mesh& m) { return m.blend.noise_unknown; }))
        parameters.pop_back();

    GroupValues found = fit_parameters(parameters, groups.values, [&](const GroupValues& values) {
        assign(values);
        return model.residuals(hypothesis, values.size());
    });
    const auto misfit = [&](const GroupValues& values) {
        assign(values);
        return score_hypothesis(witness, hypothesis, all).misfit;
    };
    restore_needless_keys(groups, misfit, found);
    assign(found);
    const std::vector<Cause> causes = mistyped_blend_keys(groups, found);
    if (causes.empty() || causes.size() > most_mistyped) return std::nullopt;
    hypothesis.causes.insert(hypothesis.causes.end(), causes.begin(), causes.end());
    return hypothesis;
}

}  // namespace

std::vector<Suspect> parameter_suspects(const Scene& scene) {
    std::vector<Suspect> suspects;
    if (scene.terrain.technique.family != Family::landscape) suspects.emplace_back(transition_suspect);
    if (!scene.volumes.empty()) suspects.emplace_back(blend_suspect);
    return suspects;
}

}  // namespace gt
