#pragma once

#include <epoxy/gl.h>

#include <array>
#include <string_view>

namespace gt::gl {

/// Adds up the device's own time over some draws. One that is not running only makes them.
class Stopwatch {
public:
    explicit Stopwatch(bool running = false) : running_(running) {}

    /// Between timestamps, on an idle device.
    template <class Draw>
    void time(const Draw& draw) {
        if (!running_) return draw();
        std::array<GLuint, 2> queries{};
        std::array<GLuint64, 2> nanoseconds{};
        glGenQueries(2, queries.data());
        glFinish();
        glQueryCounter(queries[0], GL_TIMESTAMP);
        // llvmpipe would take that stamp again at each tile of the draw, and so time only the last.
        if (std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe"))
            glFinish();
        draw();
        glQueryCounter(queries[1], GL_TIMESTAMP);
        glGetQueryObjectui64v(queries[1], GL_QUERY_RESULT, &nanoseconds[1]);
        glGetQueryObjectui64v(queries[0], GL_QUERY_RESULT, nanoseconds.data());
        glDeleteQueries(2, queries.data());
        milliseconds_ += 1e-6 * static_cast<double>(nanoseconds[1] - nanoseconds[0]);
    }

    double milliseconds() const { return milliseconds_; }

private:
    bool running_;
    double milliseconds_ = 0;
};

}  // namespace gt::gl
