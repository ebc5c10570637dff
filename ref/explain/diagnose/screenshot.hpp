#pragma once

#include <optional>

#include "explain/diagnose/diagnosis.hpp"
#include "image/image.hpp"
#include "scene/scene.hpp"

/// A picture as a screen showed it. Its exposure and tone curve are unknown, so no bounds apply.
namespace gt {

/// Whether the capture is lit colour alone, in an integer format.
bool is_screenshot(const Image& capture);

/// Fits the exposure and the curve on the ground, and ranks the causes of a dark base on the meshes.
/// The picture may be of any size. Empty if the scene shows no base, or too little ground.
std::optional<Diagnosis> hint_from_screenshot(Scene scene, const Image& picture, bool simd);

/// For a screenshot with no scene.
Diagnosis ask_for_capture();

}  // namespace gt
