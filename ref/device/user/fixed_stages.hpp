#pragma once

#include "device/objects.hpp"
#include "scene/frame_layout.hpp"

namespace gt::gl {

/// A pass's depth test, stencil, blending and write masks while this lasts, and the frame's afterwards.
/// Window depth must rise with distance, or as a recorded draw has it. The alpha test and the sRGB write are
/// in the pass's text.
class FixedStages {
public:
    /// `usual_test` holds if the state names none.
    FixedStages(const RenderState& state, Comparison usual_test, bool writes_depth);
    ~FixedStages();
    FixedStages(const FixedStages&) = delete;
    FixedStages& operator=(const FixedStages&) = delete;
};

/// A last pass's state, with the write masks off for the channels that it has no output for.
RenderState with_unwritten_masked(const ShaderPass& pass, const FrameLayout& layout);

}  // namespace gt::gl
