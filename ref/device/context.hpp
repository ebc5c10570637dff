#pragma once

#include <map>
#include <string>

#include "device/program.hpp"
#include "device/system_context.hpp"

namespace gt::gl {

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

    /// Runs the current program, built on fullscreen.vert, over the whole viewport.
    void draw_fullscreen() const;

private:
    SystemContext system_;
    std::string name_;
    bool depth_from_zero_ = false;
    Object no_vertices_{Kind::vertex_array};
    std::map<std::string, Program> programs_;
};

}  // namespace gt::gl
