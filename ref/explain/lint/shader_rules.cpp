#include <fmt/core.h>

#include <algorithm>

#include "explain/lint/rules.hpp"

#include "judge/under_test.hpp"
#include "render/shader_survey.hpp"
#include "scene/api_rules.hpp"
#include "scene/draw.hpp"
#include "shader/compile/later_models.hpp"
#include "shader/program/lower.hpp"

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

/// OpenGL calls such a texture incomplete, and even a fetch gives 0 (4.6, 8.17). Vulkan forbids the read.
void lint_integer_filters(const ShaderPass& pass, Findings& findings) {
    const auto holds_integers = [](const TextureDeclaration& texture) {
        return texture.used && texture.type != ScalarType::real;
    };
    for (const ShaderModulePtr& stage : {pass.vertex, pass.pixel}) {
        if (!stage || std::ranges::none_of(stage->textures, holds_integers)) continue;
        const shader::Program program = shader::lower(*stage, pass.bindings, {.traced = true});
        for (const shader::Instruction& instruction : program.instructions) {
            if (instruction.op != shader::Op::read) continue;
            const shader::Read& read = program.reads[instruction.index];
            const shader::SampledTexture& texture = program.textures[read.texture];
            const SamplerState& state = texture.binding.sampler;
            const bool reads_zero = rules_of(stage->api).incomplete_reads_zero;
            const bool uses_sampler = reads_zero || (read.kind != shader::Read::Kind::fetch &&
                                                     read.kind != shader::Read::Kind::gather);
            if (!texture.integer || !uses_sampler ||
                (state.filter == Filter::point && !state.magnify_linear.value_or(false)))
                continue;
            const std::string message = fmt::format(
                "{} holds integers and has a linear filter, so {}", texture.name,
                reads_zero ? "OpenGL takes it as incomplete, and reads 0" : "its reads are undefined");
            if (std::ranges::count(findings, message, &LintFinding::message) > 0) continue;
            findings.push_back(
                {.rule = "incomplete-texture",
                 .place = program.where(instruction.place),
                 .message = message,
                 .size = 1,
                 .unit = "textures",
                 .fix =
                     "give it nearest filters, for magnifying and minifying: filter = \"point\" in the scene",
                 .file = program.files[instruction.place.file],
                 .line = static_cast<int>(instruction.place.line)});
        }
    }
}

/// Direct3D 9 defines some results that later models do not, and its compiler need not keep to that where it
/// folds constants. Nothing if no shader has such a result.
std::optional<Scene> in_later_models(const Scene& scene) {
    std::optional<Scene> later;
    for (const Draw& draw : draws_of(scene)) {
        for (std::size_t i = 0; i < draw.passes.size(); ++i) {
            for (const auto stage : {&ShaderPass::vertex, &ShaderPass::pixel}) {
                const ShaderModulePtr module = by_later_models(draw.passes[i].*stage);
                if (module == draw.passes[i].*stage) continue;
                if (!later) later = scene;
                passes_of(*later, draw.owner)[i].*stage = module;
            }
        }
    }
    return later;
}

}  // namespace

/// With every input exact, what is still in doubt is the language's doing: so only arithmetic is allowed for,
/// at the precision that the specifications promise.
void lint_shaders(const Scene& scene, Findings& findings) {
    const std::vector<const ShaderPass*> passes = user_passes(scene);
    if (passes.empty()) return;
    const Image frame = render(scene).frame;
    const Plane& objects = frame.find("object")->values;
    if (const std::string undrawn = why_undrawn(scene, frame); !undrawn.empty()) {
        findings.push_back(
            {.rule = "inconclusive",
             .place = "the camera",
             .message = undrawn,
             .unit = "pixels",
             .fix = "point the camera at what the shader draws, and see that it does not discard it all"});
    }
    for (const ShaderPass* pass : passes) lint_integer_filters(*pass, findings);
    const auto drawn = static_cast<double>(
        std::ranges::count_if(objects, [](float object) { return object != sky_object; }));
    const std::optional<Scene> later = in_later_models(scene);
    for (Uncertainty& unsure :
         find_uncertainties(later ? *later : scene, {}, widest_colour, {.arithmetic_only = true})) {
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
        if (later && unsure.kind == Uncertainty::Kind::not_finite)
            finding.message +=
                " (by shader model 4; Direct3D 9 defines pow, roots and logarithms of any number, and "
                "normalize of 0)";
        if (unsure.pixels == 0) continue;
        finding.pixel = unsure.example;
        finding.picture = [camera = scene.camera, marked = std::move(unsure.marked)] {
            return marked_picture(camera, marked);
        };
    }
}

}  // namespace gt
