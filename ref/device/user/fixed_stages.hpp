#pragma once

#include "device/objects.hpp"
#include "scene/draw.hpp"
#include "scene/frame_layout.hpp"

namespace gt::gl {

/// The fixed stages of one pass while this lasts, and the context's own afterwards. The alpha test and the
/// sRGB write are in the pass's text.
class FixedStages {
public:
    /// `state` stands for the pass's own. With `reversed_depth`, which is finer, the greater depth wins.
    FixedStages(const Scene& scene, const Draw& draw, const ShaderPass& pass, const RenderState& state,
                bool reversed_depth);
    ~FixedStages();
    FixedStages(const FixedStages&) = delete;
    FixedStages& operator=(const FixedStages&) = delete;

private:
    bool from_minus_w_;
};

/// A last pass's state, with the write masks off for the channels that it has no output for.
RenderState with_unwritten_masked(const ShaderPass& pass, const FrameLayout& layout);

}  // namespace gt::gl
