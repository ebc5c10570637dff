#pragma once

#include "exchange/import/draw_scene.hpp"
#include "judge/compare/parts.hpp"

namespace gt {

/// A draw of a captured frame.
struct FrameDraw {
    FrameScenes& scenes;
    const Json& record;
};

/// Finds what differs between two draws, and puts each difference alone into the old one to see which
/// explains the pixels. Fills in the part's state, changes and picture. Throws InputError if either cannot be
/// drawn.
void compare_draws(const FrameDraw& old, const FrameDraw& now, bool simd, Part& part);

}  // namespace gt
