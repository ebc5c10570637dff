#pragma once

#include <map>
#include <memory>
#include <string>

#include "device/program.hpp"
#include "device/system_context.hpp"
#include "device/target.hpp"

namespace gt::gl {

/// A pass's program. Passes of one text share it, and set its uniforms again after one another.
struct SharedProgram {
    Object program{Kind::program};
    std::weak_ptr<const void> user;
};

/// The open device and every program compiled on it so far.
class Context {
public:
    Context();
    ~Context() { make_current(); }
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    void make_current() const { system_.make_current(); }
    const std::string& name() const { return name_; }

    /// Whether clip-space z runs from 0, as in Direct3D, and not from -w. Float depth needs that to be
    /// precise.
    bool depth_from_zero() const { return depth_from_zero_; }

    const Program& program(const ShaderText& vertex, const ShaderText& fragment);

    /// By their text.
    std::map<std::string, SharedProgram>& pass_programs() { return pass_programs_; }

    /// Sends output i to colours[i], which may be null, over the whole viewport. Each is turned that way up
    /// first.
    void draw_into(const std::vector<Target*>& colours, Target& depth, bool upright);

    /// Runs the current program, built on fullscreen.vert, over the whole viewport.
    void draw_fullscreen() const;

private:
    SystemContext system_;
    std::string name_;
    bool depth_from_zero_ = false;
    Object no_vertices_{Kind::vertex_array};
    Object framebuffer_{Kind::framebuffer};
    std::map<std::string, Program> programs_;
    std::map<std::string, SharedProgram> pass_programs_;
};

}  // namespace gt::gl
