#include "explain/diagnose/screenshot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/parallel.hpp"
#include "explain/diagnose/fit.hpp"
#include "explain/diagnose/suspects.hpp"
#include "explain/diagnose/wording.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

constexpr std::array<const char*, 3> shown_channels{"R", "G", "B"};

constexpr std::string_view capture_to_take =
    "capture the G-buffers of this view: in Unreal, HighResShot with the buffer visualisation targets and "
    "HDR "
    "ticked; elsewhere, world normal, albedo and position as a float EXR";

struct ToneCurve {
    const char* name;
    double (*map)(double);
};

/// The last two are Narkowicz's fit of ACES (2016) and Hable's filmic curve (2010), whose white is 11.2.
constexpr std::array<ToneCurve, 4> tone_curves{
    {{"no", [](double x) { return x; }},
     {"Reinhard's", [](double x) { return x / (1 + x); }},
     {"an ACES", [](double x) { return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14); }},
     {"a filmic", [](double x) {
          return ((x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 1.0 / 15) / 0.7251;
      }}}};

double display_codes(double linear) {
    return 255 * encode_value({.curve = Transfer::srgb}, std::clamp(linear, 0.0, 1.0));
}

struct Tone {
    const ToneCurve* curve;
    double exposure = 1, contrast = 1;

    /// For each channel of each pixel, how many codes the toned frame is above the picture.
    std::vector<double> errors(const Image& frame, const Image& picture,
                               std::span<const Pixel> pixels) const {
        std::vector<double> all;
        for (const char* name : shown_channels) {
            const Plane& ours = frame.find(name)->values;
            const Plane& theirs = picture.find(name)->values;
            for (std::size_t i = 0; i < pixels.size(); ++i) {
                const double toned =
                    std::pow(curve->map(exposure * std::fmax(ours[i], 0.0)) + 1e-9, contrast);
                all.push_back(display_codes(toned) -
                              display_codes(theirs[picture.index(pixels[i].x, pixels[i].y)]));
            }
        }
        return all;
    }

    double mean_error(const Image& frame, const Image& picture, std::span<const Pixel> pixels) const {
        double sum = 0;
        for (const double error : errors(frame, picture, pixels)) sum += abs(error);
        return sum / static_cast<double>(3 * pixels.size());
    }
};

Tone fit_tone(const Image& frame, const Image& picture, std::span<const Pixel> pixels) {
    std::vector<Tone> tones;
    for (const ToneCurve& curve : tone_curves) {
        const auto tone = [&](const GroupValues& values) { return Tone{&curve, values[0][0], values[0][1]}; };
        const FitModel model{
            [&](const GroupValues& v) { return GroupValues{tone(v).errors(frame, picture, pixels)}; },
            [&](const GroupValues& v) { return std::vector{tone(v).mean_error(frame, picture, pixels)}; }};
        tones.push_back(tone(fit_parameters(
            {{.positive = true, .scan = {-6, -4, -2, -1, 1, 2, 4, 6}}, {.positive = true, .scale = 0.3}},
            {{1, 1}}, model)));
    }
    return std::ranges::min(tones, {},
                            [&](const Tone& tone) { return tone.mean_error(frame, picture, pixels); });
}

/// The terrain's pixels, or the meshes'.
Sample pixels_on(const Image& frame, bool meshes) {
    Sample all;
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            const auto object = static_cast<int>(frame.channels[0].values[frame.index(x, y)]);
            if (object != sky_object && (object != terrain_object) == meshes)
                all.add({x, y}, {1, object, true});
        }
    }
    return all.thinned(1500);
}

}  // namespace

bool is_screenshot(const Image& capture) {
    const auto shown = [&](const char* name) { return capture.find(name) != nullptr; };
    return std::ranges::all_of(shown_channels, shown) &&
           std::ranges::all_of(capture.channels, [](const Channel& c) {
               return c.name.size() == 1 && (c.history.empty() ? c.precision : c.history[0].precision).kind ==
                                                Precision::Kind::unorm;
           });
}

std::optional<Diagnosis> hint_from_screenshot(Scene scene, const Image& picture, bool simd) {
    constexpr std::size_t fewest_pixels = 50;
    if (scene.volumes.empty() || frame_layout(scene).find("lit") == nullptr) return std::nullopt;
    Camera& camera = scene.camera;
    camera.half_extent.y *= 1.0 * picture.height / picture.width * camera.width / camera.height;
    camera.width = picture.width;
    camera.height = picture.height;
    const Image frame = render(scene, {.simd = simd}).frame;
    const Sample ground = pixels_on(frame, false);
    const Sample meshes = pixels_on(frame, true);
    if (std::min(ground.pixels.size(), meshes.pixels.size()) < fewest_pixels) return std::nullopt;

    const HypothesisTester tester(scene, picture, {}, simd);
    const Hypothesis correct{.scene = scene};
    const Image lit_ground = tester.expected(correct, ground.pixels);
    const Tone tone = fit_tone(lit_ground, picture, ground.pixels);
    const auto error_of = [&](const Hypothesis& hypothesis) {
        return tone.mean_error(tester.expected(hypothesis, meshes.pixels), picture, meshes.pixels);
    };
    const double as_given = error_of(correct);
    const double on_ground = tone.mean_error(lit_ground, picture, ground.pixels);

    const std::vector<Suspect> suspects = shader_suspects(scene);
    Diagnosis diagnosis{.finding = Finding::ambiguous, .causes = std::vector<Cause>(suspects.size())};
    for_each_index(static_cast<int>(suspects.size()), [&](int i) {
        run_isolated([&] {
            const std::optional<Hypothesis> hypothesis = suspects[i](correct, tester, meshes);
            if (!hypothesis) return;
            diagnosis.causes[i] = hypothesis->causes[0];
            diagnosis.causes[i].role = Cause::Role::rival;
            diagnosis.causes[i].explained = 1 - error_of(*hypothesis) / max(as_given, 1e-9);
        });
    });
    std::erase_if(diagnosis.causes, [](const Cause& cause) { return cause.explained < 0.1; });
    std::ranges::stable_sort(diagnosis.causes, std::greater{}, &Cause::explained);
    diagnosis.causes.resize(std::min<std::size_t>(diagnosis.causes.size(), 3));

    diagnosis.hint = true;
    diagnosis.deciding_capture = capture_to_take;
    diagnosis.answer = fmt::format("A hint from a screenshot, not a verdict: {}; to decide, {}.",
                                   diagnosis.causes.empty()
                                       ? "no known cause fits the meshes better than a correct blend does"
                                       : fmt::format("it looks most like {} ({})", diagnosis.causes[0].name,
                                                     diagnosis.causes[0].symptom),
                                   capture_to_take);
    diagnosis.evidence.push_back(
        fmt::format("With an exposure of {:.3g}, {} tone curve and a contrast of {:.3g}, a correct frame is "
                    "{:.1f} codes from the "
                    "picture on the ground and {:.1f} on the meshes.",
                    tone.exposure, tone.curve->name, tone.contrast, on_ground, as_given));
    for (const Cause& cause : diagnosis.causes)
        diagnosis.evidence.push_back(
            fmt::format("{} takes {} off that.", cause.name, share_text(cause.explained)));
    diagnosis.assumptions.emplace_back(
        "the picture has the scene's camera and sun, and no shadow falls on the meshes.");
    if (on_ground > as_given / 2 && !diagnosis.causes.empty())
        diagnosis.warnings.emplace_back(
            "the ground fits little better than the meshes, so the hint is weak.");
    return diagnosis;
}

Diagnosis ask_for_capture() {
    return {.answer = fmt::format(
                "A screenshot alone cannot tell a dark colour from a wrong normal or a shadow: {}. With "
                "the scene file, the screenshot gives a hint.",
                capture_to_take),
            .hint = true,
            .deciding_capture = std::string(capture_to_take)};
}

}  // namespace gt
