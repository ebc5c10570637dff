#pragma once

#include <span>
#include <string>
#include <vector>

#include "exchange/import/draw_vertices.hpp"

namespace gt {

/// An output of a pixel stage that reaches a target.
struct DumpedOutput {
    int target = 0;
    int location = 0;
    std::size_t components = 0;

    std::string layer() const { return target == 0 ? "lit" : "out" + std::to_string(target); }
    bool operator==(const DumpedOutput&) const = default;
};

/// The targets around some draws.
struct DumpedTargets {
    Image before, after;   // Under the frame's channel names. `after` is the capture.
    Plane depth, stencil;  // Before the draws; empty if they do not use it.
    std::vector<bool> changed;
    bool kept_depth = false;  // Some pixel changed and its depth did not.

    /// Of a multisampled target: the pixel's samples differ, before the draws or after.
    std::vector<bool> mixed;

    /// The draws do not show there, and the capture holds what was there before.
    void leave_out(std::size_t pixel, bool nearer_is_less);
};

/// `layers` are those of the scene's `[target]`: the depth and the stencil, if they are judged.
DumpedTargets read_dumped_targets(const DumpedFrame& frame, const Json& first, const Json& last,
                                  std::span<const DumpedOutput> outputs, std::span<const std::string> layers);

/// The pixels of a target, in its first sample, that differ after the draw.
std::vector<bool> changed_pixels(const DumpedFrame& frame, const Json& target);

/// Sets each pixel that an edge of one of the draw's triangles may cross.
void mark_edges(const DumpedVertices& vertices, const Json& draw, int width, std::vector<bool>& pixels);

}  // namespace gt
