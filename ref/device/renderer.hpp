#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "device/frame_targets.hpp"
#include "device/pages.hpp"
#include "device/stopwatch.hpp"

namespace gt::gl {

/// One scene on the device. Every draw is passes here, and goes straight into the frame's targets, the way up
/// that its API has them. The context must be current when it is made.
class Renderer {
public:
    Renderer(std::shared_ptr<Context> context, const Scene& scene);
    ~Renderer() { context_->make_current(); }
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Returns the time on the stopwatch.
    double draw(Stopwatch watch);
    Image read() const;
    const std::vector<std::string>& notes() const { return notes_; }
    int pages_drawn() const { return pages_drawn_; }

private:
    void upload(const Draw& draw, Turn if_it_reads, bool may_add_to_text);
    void upload_users(const Draw& draw);
    void note(const LinkedPass& linked);
    Uniforms placing_of(const Draw& draw, bool upright) const;
    Target& target_named(const std::string& name, TargetStorage storage);
    std::vector<Target*> ground();

    void draw_all(std::span<Uploaded* const> draws, Stopwatch& watch);
    void draw_pass(Uploaded& drawn, std::size_t index, const std::vector<Target*>& outputs, Target& depth,
                   const RenderState& state, Stopwatch& watch);
    void draw_last_pass(Uploaded& drawn, Stopwatch& watch);
    void find_places(Uploaded& drawn);

    std::shared_ptr<Context> context_;
    Scene scene_;
    FrameTargets frame_;
    Textures textures_;
    std::deque<Uploaded> draws_;
    std::optional<Pages> pages_;

    bool reversed_depth_ = true;  // It is finer, but only for passes that cannot tell.
    double depth_range_;          // Of an orthographic camera.
    View view_;

    std::map<std::pair<std::string, TargetStorage>, Target> named_;  // Those of earlier passes.
    std::vector<Target> ground_;                                     // By GroundBuffer, once one is read.
    std::optional<Target> earlier_depth_;
    std::vector<std::string> notes_;
    int pages_drawn_ = 0;
};

}  // namespace gt::gl
