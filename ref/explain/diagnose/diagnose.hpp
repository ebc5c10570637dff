#pragma once

#include "explain/diagnose/diagnosis.hpp"
#include "image/image.hpp"
#include "scene/scene.hpp"
#include "texture/tolerances.hpp"

namespace gt {

struct DiagnoseOptions {
    bool simd = true;
    const Scene* rewritten = nullptr;  // The scene with the shader that drew the capture, if that is another.
};

/// Why `capture` differs from the scene's frame or, if it does not, why a base looks dark. The capture is of
/// the camera's size and holds any of a frame's layers; all that it holds are judged. A screenshot may
/// be of any size, and gives a hint.
Diagnosis diagnose(const Scene& scene, const Image& capture, const Tolerances& tolerances,
                   const DiagnoseOptions& options = {});

}  // namespace gt
