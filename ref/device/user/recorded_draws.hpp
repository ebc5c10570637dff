#pragma once

#include <deque>
#include <string>
#include <vector>

#include "device/context.hpp"
#include "device/stopwatch.hpp"
#include "device/user/held_targets.hpp"
#include "device/user/linked_pass.hpp"
#include "image/frame.hpp"
#include "scene/draw.hpp"

namespace gt::gl {

/// A scene of draws. As in its engine, they all go straight into one set of targets, the way up that their
/// shaders have it.
class RecordedDraws {
public:
    RecordedDraws(const Context& context, const Scene& scene);

    void draw(Stopwatch& watch) const;

    /// Only the shaders' outputs: a draw has no place in a world.
    Image read() const;

    const std::vector<std::string>& notes() const { return notes_; }

private:
    void restore_targets() const;
    void set_window(const Draw& draw) const;

    Scene scene_;
    FrameLayout layout_;
    bool upright_;
    std::vector<std::vector<std::size_t>> channels_;  // The frame's, by location.
    HeldTargets targets_;
    Textures textures_;
    std::deque<Triangles> triangles_;
    std::deque<LinkedPass> passes_;
    std::vector<std::string> notes_;
};

}  // namespace gt::gl
