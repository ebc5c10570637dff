#pragma once

#include "explain/diagnose/diagnosis.hpp"
#include "image/image.hpp"
#include "scene/scene.hpp"
#include "texture/latitude.hpp"

namespace gt {

struct DiagnoseOptions {
    bool simd = true;
};

/// Why `capture` differs from the scene's frame or, if it does not, why a base looks dark. The capture is of
/// the camera's size and holds any of a frame's layers; all that it holds are judged.
Diagnosis diagnose(const Scene& scene, const Image& capture, const Latitude& latitude,
                   const DiagnoseOptions& options = {});

}  // namespace gt
