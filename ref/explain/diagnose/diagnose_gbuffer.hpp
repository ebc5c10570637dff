#pragma once

#include <optional>

#include "explain/diagnose/diagnosis.hpp"
#include "image/image.hpp"
#include "scene/camera.hpp"
#include "scene/space.hpp"

namespace gt {

struct GBufferOptions {
    std::optional<Camera> camera;      // Turns depth into positions, if the capture has none.
    std::optional<Space> space;        // Guessed from the lie of the land if not given.
    const Image* blend_off = nullptr;  // The same view with the blend switched off.
};

/// A first answer with no scene, by comparing each mesh's foot with the ground beside it. Throws InputError
/// unless the capture has normal, albedo, and either position or depth with a camera.
Diagnosis diagnose_gbuffer(const Image& capture, const GBufferOptions& options = {});

}  // namespace gt
