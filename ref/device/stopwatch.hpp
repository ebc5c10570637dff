#pragma once

#include <epoxy/gl.h>

#include <array>

namespace gt::gl {

/// Adds up the device's own time over some draws. One that is not running only makes them.
class Stopwatch {
public:
    explicit Stopwatch(bool running = false) : running_(running) {}

    /// Timestamps on an idle device: llvmpipe's GL_TIME_ELAPSED covers only each thread's last tile.
    template <class Draw>
    void time(const Draw& draw) {
        if (!running_) return draw();
        std::array<GLuint, 2> queries{};
        std::array<GLuint64, 2> nanoseconds{};
        glGenQueries(2, queries.data());
        glFinish();
        glQueryCounter(queries[0], GL_TIMESTAMP);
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
