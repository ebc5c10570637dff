#include <fmt/core.h>

#include <set>
#include <utility>

#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/suspects.hpp"
#include "render/shade/transition.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

/// Throws a switch on the meshes that fail. `flip` returns whether it applies to the mesh.
Suspect switch_suspect(Slip slip, bool (*flip)(Mesh&)) {
    return [=](const Hypothesis& base, const HypothesisTester&,
               const Sample& sample) -> std::optional<Hypothesis> {
        std::set<int> failing;
        for (const SamplePoint& point : sample.points) {
            if (point.failed) failing.insert(point.object);
        }
        Hypothesis hypothesis = base;
        bool flipped = false;
        const std::vector<int> switched = kernel_meshes(base.scene);
        for (std::size_t i = 0; i < base.scene.meshes.size(); ++i) {
            Mesh& mesh = hypothesis.scene.meshes[i];
            const bool has_it =
                slip == Slip::no_blend || std::ranges::binary_search(switched, static_cast<int>(i));
            flipped |= has_it && failing.contains(mesh.object) && flip(mesh);
        }
        if (!flipped) return std::nullopt;
        hypothesis.causes.push_back(cause_of(slip));
        return hypothesis;
    };
}

/// What a fault befalls, if it is a wrong binding. Its other forms are among the bindings' changes.
std::vector<std::string> subjects_of(Fault fault, const Scene& scene) {
    if (fault == Fault::mask_half_range || fault == Fault::mask_channels_swapped) return {"mask 0", "mask 1"};
    if (fault == Fault::macrotexture_mode) return {"macrotexture_mode"};
    std::vector<std::string> subjects;
    for (std::size_t j = 0; fault == Fault::lod_bias && j < scene.terrain.layers.size(); ++j)
        subjects.push_back(fmt::format("layer {}", j));
    for (const Mesh& mesh : scene.meshes) {
        if (fault == Fault::normal_green_flipped && std::ranges::count(subjects, mesh.name) == 0)
            subjects.push_back(mesh.name);
    }
    return subjects;
}

}  // namespace

Hypothesis with_fault(Hypothesis hypothesis, Fault fault) {
    hypothesis.scene.faults.add(fault);
    Cause& cause = hypothesis.causes.emplace_back(cause_of(fault, subjects_of(fault, hypothesis.scene)));
    if (fault == Fault::transition_high) {
        const double transition = max(hypothesis.scene.terrain.transition, transition_floor);
        cause.fitted = {{.key = "transition", .in_scene = {transition}, .in_capture = {1.1 * transition}}};
        cause.symptom += fmt::format(" ({:.4g}, where the scene has {:.4g})", 1.1 * transition, transition);
    }
    return hypothesis;
}

std::vector<Suspect> shader_suspects(const Scene& scene) {
    std::vector<Suspect> suspects;
    for (const Fault fault : all_faults()) {
        if (!fault_applies(scene, fault)) continue;
        suspects.emplace_back([fault](const Hypothesis& base, const HypothesisTester&, const Sample&) {
            return with_fault(base, fault);
        });
    }
    suspects.push_back(
        switch_suspect(Slip::no_blend, [](Mesh& m) { return std::exchange(m.blend.enabled, false); }));
    suspects.push_back(switch_suspect(Slip::occlusion_switch, [](Mesh& m) {
        m.occlusion = !m.occlusion;
        return true;
    }));
    suspects.push_back(switch_suspect(Slip::tint_placement, [](Mesh& m) {
        m.blend.tint_ground_only = !m.blend.tint_ground_only;
        return m.blend.enabled && length(m.blend.tint - Rgb<double>{1, 1, 1}) > 0;
    }));
    suspects.push_back(switch_suspect(Slip::fade_curve, [](Mesh& m) {
        m.blend.smoothstep = !m.blend.smoothstep;
        return m.blend.enabled;
    }));
    suspects.push_back(switch_suspect(Slip::fade_inverted, [](Mesh& m) {
        m.blend.fade_start += m.blend.fade_range;
        m.blend.fade_range = -m.blend.fade_range;
        return m.blend.enabled;
    }));
    return suspects;
}

}  // namespace gt
