#pragma once

namespace gt::gl {

/// A context of OpenGL 3.3 or later, with no window. All that is particular to a system is in egl.cpp.
class EglContext {
public:
    /// Throws DeviceError if there is none to be had.
    EglContext();
    ~EglContext();
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;

    void make_current() const;

private:
    bool open(void* display);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace gt::gl
