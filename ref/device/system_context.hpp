#pragma once

#include <array>

namespace gt::gl {

/// A context of OpenGL 3.3 or later, with no window to be seen: posix/egl.cpp or windows/wgl.cpp.
class SystemContext {
public:
    /// Throws DeviceError if there is none to be had.
    SystemContext();
    ~SystemContext();
    SystemContext(const SystemContext&) = delete;
    SystemContext& operator=(const SystemContext&) = delete;

    void make_current() const;

private:
    /// NVIDIA gives the very version that is asked for. Each is tried first as a compatibility profile, since
    /// only that need take old GLSL.
    static constexpr std::array versions{46, 45, 43, 33};

    bool open(void* display);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace gt::gl
