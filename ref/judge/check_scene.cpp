#include "judge/check_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <set>
#include "core/error.hpp"
#include "core/text.hpp"
#include "image/picture.hpp"
#include "image/write.hpp"
#include "judge/golden/golden.hpp"
#include "judge/layer_error.hpp"
#include "judge/lines_run.hpp"
#include "judge/misread_capture.hpp"
#include "render/shader_survey.hpp"
#include "scene/draw.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

std::string capture_summary(const CaptureVerdict& capture) {
    const std::string undecided = fmt::format("{:.1f}% undecided", 100 * capture.undecided_under_test);
    if (capture.verdict == Verdict::pass) {
        return fmt::format("every pixel within its bounds, margin {:.0f}%, {}", 100 * capture.margin,
                           undecided);
    }
    if (capture.verdict == Verdict::inconclusive) return "no pixel outside, but " + capture.doubt;
    if (capture.outside == 0) return "an output is missing: " + capture.doubt;
    const std::int64_t not_finite =
        std::ranges::max(capture.layers, {}, &LayerVerdict::not_finite).not_finite;
    return fmt::format("{} outside {} bounds{}, first in {}, {}", counted(capture.outside, "pixel"),
                       capture.outside == 1 ? "its" : "their",
                       not_finite > 0 ? fmt::format(" ({} NaN or infinite)", grouped(not_finite)) : "",
                       capture.first_layer, undecided);
}

/// Names the lines of users' shaders that leave the most pixels undecided.
void note_uncertainties(const Scene& scene, const Tolerances& tolerances, bool simd,
                        std::vector<std::string>& notes) {
    constexpr std::size_t most_named = 4;
    const std::vector<Uncertainty> uncertainties =
        find_uncertainties(scene, tolerances, widest_colour, {.simd = simd});
    auto place = notes.begin();  // They say what to do, so they come first.
    for (std::size_t i = 0; i < uncertainties.size(); ++i) {
        const Uncertainty& unsure = uncertainties[i];
        if (i < most_named || unsure.pixels == 0)
            place =
                1 + notes.insert(place, fmt::format("{}:{}: undecided {}: {}; {}", unsure.file, unsure.line,
                                                    unsure.extent(), unsure.what, unsure.advice));
    }
}

std::string change_summary(const ShaderChange& change) {
    std::string pixels = " " + counted(change.pixels, "pixel");
    if (change.variable.empty()) return pixels;
    return fmt::format("{}, first in {}{}", pixels, change.variable,
                       change.line > 0 ? fmt::format(" at {}:{}", change.file, change.line) : "");
}

/// Of those that a material writes. A built-in material's fade and light are not in an engine's G-buffer.
std::string layers_not_judged(const Scene& scene, const Image& capture) {
    const FrameLayout layout = frame_layout(scene);
    std::set<std::string_view> optional;
    for (const Draw& draw : draws_of(scene)) {
        for (const BuiltInLayer& layer : draw.kernel.outputs) {
            if (layer.name == "fade" || layer.name == "lit") optional.insert(layer.name);
        }
    }
    std::vector<std::string> names;
    for (const FrameLayer& layer : layout.layers()) {
        const bool expected = layer.first >= geometry_channels && !optional.contains(layer.name);
        const auto lacks = [&](const std::string& channel) { return capture.find(channel) == nullptr; };
        if (expected && std::ranges::all_of(layer.channels, lacks)) {
            names.push_back(layer.name);
        } else if (expected && lacks(layer.channels.back())) {
            names.push_back("the alpha of " + layer.name);
        }
    }
    return fmt::to_string(fmt::join(names, ", "));
}

/// The error shown as the hottest colour. Fixed where it can be, so that pictures can be compared.
double full_scale(const Image& reference, const FrameLayer& layer) {
    if (layer.kind == LayerKind::distance) {
        const DisplayRange range = display_range(reference, layer.name);
        return std::max(range.high - range.low, 1e-6) / 1000;
    }
    return layer.kind == LayerKind::direction ? 10 : 16.0 / 255;
}

void note_anisotropy(std::vector<std::string>& notes, const Profile& profile, Verdict verdict) {
    const AnisotropyTolerances& device = profile.tolerances.anisotropy;
    if (device.filter == AnisotropicFilter::unknown) {
        notes.push_back(
            fmt::format("profile {} names no anisotropic filter, so the bounds allow any weighting of the "
                        "texels under a pixel; calibrate tells whether a known filter fits a device",
                        profile.name));
    }
    if (!device.explicit_gradients && !profile.tolerances.functions.reads_by_quad &&
        verdict != Verdict::pass) {
        notes.push_back(fmt::format(
            "by profile {}, the device's anisotropic filter misreads under a bias or textureGrad, as on "
            "biplanar layers, so such reads are not judged; "
            "to judge the shader alone, set sampler.anisotropy to 1",
            profile.name));
    }
}

}  // namespace

void refuse_stand_ins(const LoadedScene& loaded) {
    if (!loaded.unwanted_stand_ins) return;
    throw InputError(
        "some textures are missing, and no golden or verdict may rest on their stand-ins; name the game's "
        "files with --game, or accept them with --set terrain.stand_ins=true");
}

const Profile& pick_profile(const std::optional<Profile>& chosen, std::string_view device) {
    return chosen ? *chosen : profile_for_device(device);
}

std::string golden_summary(const GoldenVerdict& golden) {
    if (golden.state == GoldenState::same) return "matches its golden";
    if (golden.state == GoldenState::missing) return "its golden is missing";
    if (golden.state == GoldenState::shader_equivalent)
        return "the shader was rewritten, and its values are the approved ones to within float32 rounding";
    if (golden.shader && !golden.shader->loss.empty())
        return "the shader's exact values are the approved ones, but " + golden.shader->loss;
    if (golden.state == GoldenState::shader_changed) {
        return fmt::format("the shader changed{}{}", golden.shader ? change_summary(*golden.shader) : "",
                           golden.other_layers ? ", and it writes other layers" : "");
    }
    std::string text = golden.state == GoldenState::scene_changed
                           ? "the scene changed since its golden was approved"
                           : "the renderer changed: the inputs are the golden's, the values are not";
    if (golden.other_layers) return text + ", and the frame has other layers";
    if (golden.resized) return text + ", and the frame has another size";
    return golden.changes.empty() ? text + ", by less than the golden's layers can show" : text;
}

void check_golden(CheckedScene& checked, const Scene& scene, const std::filesystem::path& golden, bool simd) {
    GoldenComparison comparison = compare_golden(golden, scene, checked.reference, simd);
    if (comparison.shader_unseen) {
        checked.result.conclude(Verdict::inconclusive,
                                "a shader was rewritten that draws no pixel, so it was not judged; point the "
                                "camera at it");
    } else {
        checked.result.conclude(comparison.verdict.passes() ? Verdict::pass : Verdict::fail,
                                golden_summary(comparison.verdict));
    }
    if (comparison.verdict.state == GoldenState::same && !comparison.same_inputs) {
        checked.result.notes.emplace_back(
            "the scene changed in a way that does not show; approve records that");
    }
    for (const auto why : {why_undrawn, why_not_finite}) {
        if (const std::string doubt = why(scene, checked.reference.frame); !doubt.empty())
            checked.result.conclude(Verdict::inconclusive, doubt);
    }
    checked.changed = std::move(comparison.changed);
    checked.result.golden = std::move(comparison.verdict);
    checked.golden = std::move(comparison.approved);
}

void check_capture(CheckedScene& checked, const Scene& scene, const Profile& profile,
                   const JudgeOptions& options) {
    checked.tolerances = profile.tolerances;
    const bool weights = holds_weights(checked.capture);
    if (weights && !holds_weights(checked.reference.frame)) checked.reference = {};
    if (options.masks && checked.reference.frame.channels.empty())
        checked.reference =
            render(scene, {.simd = options.simd, .weights = weights, .progress = options.progress});
    checked.layers = judged_layers(scene, checked.reference.frame, checked.capture);
    checked.judgement = judge(scene, checked.reference.frame, checked.capture, profile.tolerances, options);
    const CaptureVerdict& verdict = checked.judgement.verdict;
    const bool lacks_outputs = !missing_outputs(scene, checked.capture).empty();
    if (const std::string missing = layers_not_judged(scene, checked.capture);
        !missing.empty() && !lacks_outputs)
        checked.result.notes.push_back("not found in the capture, and so not judged: " + missing);
    if (uses_anisotropy(scene)) note_anisotropy(checked.result.notes, profile, verdict.verdict);
    if (const auto misreading = find_misreading(scene, checked.reference.frame, checked.capture,
                                                checked.judgement, profile.tolerances, options.simd)) {
        checked.result.notes.push_back(misreading->symptom + "; " + misreading->fix);
    }
    const bool holds_nan =
        std::ranges::any_of(verdict.layers, [](const LayerVerdict& layer) { return layer.not_finite > 0; });
    if (verdict.verdict == Verdict::inconclusive || holds_nan)
        note_uncertainties(scene, profile.tolerances, options.simd, checked.result.notes);
    if (verdict.sampled > 0)
        checked.result.notes.push_back(fmt::format(
            "every pixel was judged; the half-width, undecided share and margin are those of a sample of {}",
            grouped(verdict.sampled)));
    checked.result.profile = profile.name;
    checked.result.capture = verdict;
    if (lacks_outputs && verdict.outside > 0) checked.result.notes.push_back(verdict.doubt);
    checked.result.conclude(verdict.verdict,
                            fmt::format("{} (profile {})", capture_summary(verdict), profile.name));
}

void note_what_was_not_judged(CheckedScene& checked, const Scene& scene, bool simd) {
    std::vector<std::string>& notes = checked.result.notes;
    if (checked.rewritten) {
        const FrameLayout judged = frame_layout(scene);
        std::vector<std::string> added = frame_layout(*checked.rewritten).channels();
        std::erase_if(added, [&](const std::string& channel) {
            return std::ranges::count(judged.channels(), channel) > 0;
        });
        if (!added.empty())
            notes.push_back(fmt::format("not judged, since the scene's shader does not write them: {}",
                                        fmt::join(added, ", ")));
    }
    try {
        const std::string lines =
            lines_run_text(code_lines(checked.rewritten ? *checked.rewritten : scene, {.simd = simd}));
        if (!lines.empty()) notes.push_back(lines);
    } catch (const InputError& error) {  // The device may draw what we cannot evaluate.
        notes.push_back(fmt::format("which lines ran is not known: {}", error.what()));
    }
}

void write_change_pictures(const CheckedScene& checked, const std::filesystem::path& folder) {
    for (const Channel& layer : checked.changed.channels) {
        write_png(folder / fmt::format("changed-{}.png", layer.name),
                  heat_picture(layer.values, checked.changed.width, checked.changed.height,
                               std::ranges::max(layer.values)));
    }
}

void write_difference_pictures(const CheckedScene& checked, const std::filesystem::path& folder) {
    const Image& reference = checked.reference.frame;
    for (std::size_t k = 0; k < checked.layers.size(); ++k) {
        const FrameLayer& layer = checked.layers[k];
        Image picture = heat_picture(frame_errors(reference, checked.capture, layer), reference.width,
                                     reference.height, full_scale(reference, layer));
        for (std::size_t i = 0; i < picture.pixels(); ++i) {
            if (checked.judgement.outside[k][i] == 0) continue;
            picture.channels[0].values[i] = 0;
            picture.channels[1].values[i] = 1;
            picture.channels[2].values[i] = 1;
        }
        write_png(folder / fmt::format("{}.png", layer.name), picture);
    }
}

}  // namespace gt
