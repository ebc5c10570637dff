#pragma once

#include "image/image.hpp"
#include "scene/scene.hpp"

namespace gt {

/// The lit colour as a screen would show it, ready for encode_png. Default Lit works in linear light and gets
/// the sRGB curve; the game lights its textures as they are stored, and shows the result as it is.
Image scene_picture(const Scene& scene, const Image& frame);

/// For a page that shows the frame itself: marks the game's lit colour and albedo as needing no curve.
void mark_display_curve(const Scene& scene, Image& frame);

}  // namespace gt
