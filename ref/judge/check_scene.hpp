#pragma once

#include <filesystem>
#include <optional>

#include "judge/judge.hpp"
#include "judge/profile.hpp"
#include "judge/result.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"

namespace gt {

/// One scene's result and the images behind it.
struct CheckedScene {
    SceneResult result;
    Rendered reference;
    Image golden;                    // Its layers, if the reference differs from it.
    Image changed;                   // As GoldenComparison's.
    Image capture;                   // No channels if none was judged.
    std::optional<Scene> rewritten;  // The scene with the files of --shader, which drew the capture.
    Tolerances tolerances;
    std::vector<FrameLayer> layers;  // Those judged.
    Judgement judgement;
};

/// Throws InputError if a missing texture was made up and the scene did not ask for that.
void refuse_stand_ins(const LoadedScene& loaded);

/// The profile that `chosen` holds, or else the one for the device.
const Profile& pick_profile(const std::optional<Profile>& chosen, std::string_view device);

/// What a golden's state means, in a few words.
std::string golden_summary(const GoldenVerdict& golden);

/// The reference must have been rendered, with its hash.
void check_golden(CheckedScene& checked, const Scene& scene, const std::filesystem::path& golden,
                  bool simd = true);

/// Renders the reference if need be. Without `masks`, no picture can be made, so it keeps none of it.
void check_capture(CheckedScene& checked, const Scene& scene, const Profile& profile,
                   const JudgeOptions& options);

/// Notes the lines of the shader under test that no pixel ran, and the outputs that only a --shader has.
void note_what_was_not_judged(CheckedScene& checked, const Scene& scene, bool simd);

/// changed-LAYER.png for each layer that a changed shader has moved: the change as heat, hottest at its
/// greatest.
void write_change_pictures(const CheckedScene& checked, const std::filesystem::path& folder);

/// LAYER.png for each judged layer: its error as heat, and cyan where a pixel is outside its bounds.
void write_difference_pictures(const CheckedScene& checked, const std::filesystem::path& folder);

}  // namespace gt
