#include <fmt/core.h>

#include "core/text.hpp"
#include "explain/diagnose/explain.hpp"
#include "explain/diagnose/search.hpp"
#include "explain/diagnose/wording.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

/// The share of the input that darkens the base most. Another may brighten it by more.
double darkest_share(const Darkness& darkness) {
    const auto [least, most] =
        std::minmax({darkness.colour, darkness.normal, darkness.roughness, darkness.occlusion});
    return darkness.brightness < 1 ? most : least;
}

std::string why_dark(const Inquiry& inquiry, const Darkness& darkness, double undrawn) {
    const double most = darkest_share(darkness);
    if (undrawn > 0.05) {
        return "the scene's own volume does not hold the ground under it: enlarge the volume's height range";
    }
    if (most == darkness.occlusion) {
        return "its baked occlusion is not faded into the ground: switch Occlusion off, or lighten the bake";
    }
    if (most == darkness.roughness) return "it takes the ground's roughness and loses its highlight";
    if (most == darkness.colour) {
        const bool tinted = std::ranges::any_of(inquiry.scene.meshes, [](const Mesh& mesh) {
            return mesh.blend.enabled && mesh.blend.tint.y < 0.9;
        });
        return tinted ? "it takes the ground's colour, times the scene's tint: lighten RVT_Tint"
                      : "it takes the ground's colour, which is darker than the mesh's own";
    }
    const double sun = inquiry.base.sun_degrees;
    return fmt::format(
        "it takes the ground's upward normal, and {}: raise the sun, or shorten RVT_FadeRange to keep more "
        "of "
        "the mesh's own normal",
        sun < 0.5
            ? "the sun is behind the slope"
            : fmt::format("the sun is {}{:.0f} degrees above that ground", sun < 35 ? "low, " : "", sun));
}

void warn_of_hidden_faults(const Inquiry& inquiry, Diagnosis& diagnosis) {
    constexpr std::size_t pixels_of_each_zone = 700;
    constexpr double flat_degrees = 2;
    const Sample sample = inquiry.groups.draw(pixels_of_each_zone, 1);
    std::vector<std::string> names;
    for (const Fault fault : hidden_faults(inquiry.tester, inquiry.scene, sample)) {
        if (fault == Fault::landscape_normal_tangent && !inquiry.base.pixels.empty() &&
            inquiry.base.slope_degrees < flat_degrees) {
            diagnosis.warnings.emplace_back(
                "the ground is flat, where tangent space and world space are the same, so this scene cannot "
                "show "
                "tangent-space pages (landscape-normal-tangent); capture a mesh on a slope.");
        } else {
            names.emplace_back(fault_name(fault));
        }
    }
    if (names.empty()) return;
    diagnosis.warnings.push_back(
        fmt::format("a sample of {} pixels does not rule out {}, which would hardly show here.",
                    grouped(std::ssize(sample.pixels)), word_list(names, "or")));
}

}  // namespace

Diagnosis explain_pass(const Inquiry& inquiry) {
    constexpr double looks_dark = 0.15;
    Diagnosis diagnosis{.finding = Finding::no_fault,
                        .answer = "The capture is what the scene's shaders should draw.",
                        .darkness = darkness_of_blend(inquiry.tester, inquiry.scene, inquiry.base)};
    const double undrawn = undrawn_share(inquiry.tester, inquiry.scene, inquiry.base);
    if (diagnosis.darkness &&
        darkest_share(*diagnosis.darkness) * (1 - diagnosis.darkness->brightness) > looks_dark) {
        diagnosis.answer = fmt::format("The blend is correct; if the base looks dark, that is because {}.",
                                       why_dark(inquiry, *diagnosis.darkness, undrawn));
    }

    std::vector<std::string> layers;
    for (const LayerVerdict& layer : inquiry.verdict.layers) layers.push_back(layer.name());
    diagnosis.evidence.push_back(
        fmt::format("No pixel of {} is outside its bounds.", word_list(layers, "or")));

    if (undrawn > 0) {
        diagnosis.warnings.push_back(fmt::format(
            "the scene's own pages are black under {} of the base; run lint on it.", share_text(undrawn)));
    }
    const bool blends = std::ranges::any_of(kernel_meshes(inquiry.scene),
                                            [&](int i) { return inquiry.scene.meshes[i].blend.enabled; });
    if (blends && inquiry.base.pixels.empty()) {
        diagnosis.warnings.emplace_back(
            "no blended base is in view; if one should be, run lint to see whether a volume covers it.");
    }
    warn_of_hidden_faults(inquiry, diagnosis);
    return diagnosis;
}

}  // namespace gt
