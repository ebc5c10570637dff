#pragma once

#include <functional>
#include <string>
#include <vector>

#include "image/frame.hpp"
#include "image/image.hpp"
#include "image/true_range.hpp"
#include "judge/under_test.hpp"
#include "judge/verdict.hpp"
#include "scene/scene.hpp"
#include "texture/tolerances.hpp"

/// A capture against the bounds. A capture is of the camera's size and holds any of the frame's channels.
namespace gt {

/// How far the captured value is outside `bounds` once its file's rounding is allowed for: 0 if it is
/// inside, and infinite if it is NaN or infinite, which not even open bounds hold. A pixel fails if this is
/// above 0 for any channel.
double excess(const Channel& captured, std::size_t index, ValueRange bounds);

struct JudgeOptions {
    bool simd = true;
    double max_undecided = usual_max_undecided;  // Of the pixels under test. Above it, no pass is given.
    std::function<void(double)> progress;
    std::vector<std::string> user_passes;  // Those of built-in materials that a user's functions drew.
    bool masks = true;  // If not, a judgement has masks only of what is outside, for the layers that fail.

    /// Without masks, a frame of over eight times this many pixels is bounded only where an inner range does
    /// not hold the capture, and at a sample of about this many. That changes no verdict, and no pixel's.
    std::size_t sample = 1U << 14U;

    /// Asks only whether the device kept to its bounds: NaN is then allowed where a result is undefined.
    bool allows_undefined_nan = false;
};

struct Judgement {
    CaptureVerdict verdict;
    std::vector<PixelMask> outside;    // For each of the verdict's layers, the pixels that fail.
    std::vector<PixelMask> undecided;  // And those whose bounds are too wide to say.
};

/// The layers that `judge` holds against their bounds: those of the scene that both images have.
std::vector<FrameLayer> judged_layers(const Scene& scene, const Image& reference, const Image& capture);

/// The channels that users' shaders write and a capture lacks, if it is a whole frame that we drew.
std::vector<std::string> missing_outputs(const Scene& scene, const Image& capture);

/// Throws InputError for a capture of the wrong size or with no layer to judge. `judge` starts with it.
void refuse_unfit_capture(const Scene& scene, const Image& capture);

/// `reference` is the scene's rendered frame, with its weights if the capture's are to be judged.
/// Bounds are made a tile at a time and not kept, and so is the reference if it has no channels.
Judgement judge(const Scene& scene, const Image& reference, const Image& capture,
                const Tolerances& tolerances, const JudgeOptions& options = {});

/// A channel for each judged layer, named as the layer: 1 where the pixel fails, else 0.
Image outside_image(const Judgement& judgement, int width, int height);

/// The same, with 1 where the pixel is undecided.
Image undecided_image(const Judgement& judgement, int width, int height);

}  // namespace gt
