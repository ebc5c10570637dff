#include "groundtruth/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/api/data.hpp"
#include "app/report/result_text.hpp"
#include "explain/diagnose/diagnose.hpp"
#include "judge/check_scene.hpp"
#include "scene/frame_layout.hpp"

namespace groundtruth {
namespace {

static_assert(int(Verdict::pass) == int(gt::Verdict::pass) && int(Verdict::fail) == int(gt::Verdict::fail));

Result check_frame(const gt::LoadedScene& loaded, gt::Capture capture, const CheckOptions& options) {
    gt::refuse_stand_ins(loaded);
    const gt::Profile profile =
        options.profile.empty() ? gt::profile_for_device(capture.device) : gt::load_profile(options.profile);
    gt::Scene scene = loaded.scene;
    gt::adopt_capture_camera(scene, capture);
    const gt::FrameLayout layout = gt::frame_layout(scene, true);
    for (const gt::Channel& channel : capture.image.channels) {
        if (channel.name != "A" && std::ranges::count(layout.channels(), channel.name) == 0)
            capture.assumptions.push_back(
                fmt::format("{} is left out: the scene does not write it", channel.name));
    }
    gt::CheckedScene checked{.result = {.name = scene.name, .notes = std::move(capture.assumptions)},
                             .reference = gt::render(scene),
                             .capture = std::move(capture.image)};
    gt::check_capture(checked, scene, profile, {.max_undecided = options.max_undecided});

    const gt::CaptureVerdict& verdict = checked.judgement.verdict;
    Result result{.verdict = static_cast<Verdict>(verdict.verdict),
                  .outside = verdict.outside,
                  .undecided = verdict.undecided,
                  .profile = profile.name,
                  .first_layer = verdict.first_layer,
                  .text = gt::scene_text(checked.result)};
    if (verdict.worst.empty()) return result;
    result.worst_x = verdict.worst.front().pixel.x;
    result.worst_y = verdict.worst.front().pixel.y;
    if (!options.diagnose) return result;

    const gt::Diagnosis diagnosis = gt::diagnose(scene, checked.capture, profile.tolerances);
    for (const gt::Cause& cause : diagnosis.causes) {
        if (cause.role == gt::Cause::Role::found) result.causes.push_back(cause.name);
    }
    result.diagnosis = diagnosis.answer;
    result.text += "\n" + gt::diagnosis_text(diagnosis);
    return result;
}

}  // namespace

Result check(const Scene& scene, const Frame& capture, const CheckOptions& options) {
    const bool is_share = options.max_undecided >= 0 && options.max_undecided <= 1;
    if (!is_share)
        throw Error(fmt::format("max_undecided is {}; it must be from 0 to 1", options.max_undecided));
    return with_public_errors([&] { return check_frame(scene.data(), capture.data(), options); });
}

}  // namespace groundtruth
