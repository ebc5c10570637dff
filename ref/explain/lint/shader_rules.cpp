#include <fmt/core.h>

#include <algorithm>

#include "explain/lint/rules.hpp"
#include "render/shader_survey.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

/// Any hard edge has a few pixels that rounding decides. Those of a shader that depends on the GPU fill an
/// area.
constexpr double least_unstable_share = 0.005;

Image marked_picture(const Camera& camera, const std::vector<bool>& marked) {
    Image picture{camera.width, camera.height};
    for (const std::string name : {"R", "G", "B"}) {
        std::ranges::transform(marked, picture.add(name).values.begin(), [&](bool on) {
            return !on ? 0.25F : name == "R" ? 1.0F : 0.0F;
        });
    }
    return picture;
}

}  // namespace

/// With every input exact, what is still in doubt is the language's doing: so only arithmetic is allowed for,
/// at the precision that the specifications promise.
void lint_shaders(const Scene& scene, Findings& findings) {
    if (!has_shader(scene)) return;
    const Plane objects = render(scene).frame.find("object")->values;
    const auto drawn = static_cast<double>(
        std::ranges::count_if(objects, [](float object) { return object != sky_object; }));
    for (Uncertainty& unsure : find_uncertainties(scene, {}, widest_colour, {.arithmetic_only = true})) {
        if (unsure.kind == Uncertainty::Kind::wide &&
            static_cast<double>(unsure.pixels) < max(least_unstable_share * drawn, 1))
            continue;
        constexpr std::array rules{"not-finite", "undefined-result", "divergent-derivative", "unstable"};
        constexpr std::array effects{"NaN or infinity reaches an output", "an output is undefined",
                                     "an output is undefined", "an output depends on the GPU"};
        const auto kind = static_cast<std::size_t>(unsure.kind);
        LintFinding& finding = findings.emplace_back(
            LintFinding{.rule = rules[kind],
                        .place = fmt::format("{}:{}", unsure.file, unsure.line),
                        .message = fmt::format("{} {}: {}", effects[kind], unsure.extent(), unsure.what),
                        .size = static_cast<double>(unsure.pixels),
                        .unit = "pixels",
                        .fix = unsure.advice,
                        .file = unsure.file,
                        .line = unsure.line});
        if (unsure.pixels == 0) continue;
        finding.pixel = unsure.example;
        finding.picture = [camera = scene.camera, marked = std::move(unsure.marked)] {
            return marked_picture(camera, marked);
        };
    }
}

}  // namespace gt
