#define EGL_NO_X11
#include <dlfcn.h>
#include <epoxy/egl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/llvmpipe.hpp"
#include "device/system_context.hpp"

namespace gt::gl {
namespace {

[[noreturn]] void no_device(std::string_view reason) {
    throw DeviceError(fmt::format(
        "no OpenGL device: {}. Install a GPU driver, or Mesa's software one (on Debian: apt install libegl1 "
        "libopengl0 libegl-mesa0 libgl1-mesa-dri)",
        reason));
}

/// libepoxy aborts at the first call into a library that it cannot load.
bool has_opengl_library() {
    return dlopen("libOpenGL.so.0", RTLD_LAZY) != nullptr || dlopen("libGL.so.1", RTLD_LAZY) != nullptr;
}

bool lists(const char* extensions, const char* name) { return epoxy_extension_in_string(extensions, name); }

/// GPUs first, unless Mesa's own variables ask for software.
std::vector<EGLDeviceEXT> devices_by_preference() {
    EGLint count = 0;
    eglQueryDevicesEXT(0, nullptr, &count);
    std::vector<EGLDeviceEXT> devices(static_cast<std::size_t>(count));
    if (count > 0) eglQueryDevicesEXT(count, devices.data(), &count);

    const bool software_first = is_software_device_asked_for();
    std::ranges::stable_partition(devices, [&](EGLDeviceEXT device) {
        return lists(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS), "EGL_MESA_device_software") ==
               software_first;
    });
    return devices;
}

}  // namespace

SystemContext::SystemContext() {
    if (!epoxy_has_egl()) no_device("the EGL library is missing");
    if (!has_opengl_library()) no_device("the OpenGL library is missing");

    const char* extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (lists(extensions, "EGL_EXT_platform_device")) {
        for (EGLDeviceEXT device : devices_by_preference()) {
            if (open(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr))) return;
        }
    }
    if (lists(extensions, "EGL_MESA_platform_surfaceless") &&
        open(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr))) {
        return;
    }
    no_device("no EGL driver offers OpenGL 3.3 without a window");
}

// The display stays initialised: it is one for the whole process, and others may be using it.
SystemContext::~SystemContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

void SystemContext::make_current() const {
    if (eglGetCurrentContext() != context_)
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

bool SystemContext::open(void* display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
    if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;

    const std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                       EGL_NONE};
    EGLConfig config = nullptr;
    EGLint found = 0;
    if (eglChooseConfig(display, wanted.data(), &config, 1, &found) == EGL_FALSE || found == 0) return false;

    EGLContext context = EGL_NO_CONTEXT;
    for (const EGLint version : versions) {
        for (const EGLint profile :
             {EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT}) {
            const std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                                   version / 10,
                                                   EGL_CONTEXT_MINOR_VERSION,
                                                   version % 10,
                                                   EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                   profile,
                                                   EGL_NONE};
            if (context == EGL_NO_CONTEXT)
                context = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes.data());
        }
    }
    if (context == EGL_NO_CONTEXT) return false;
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
        eglDestroyContext(display, context);
        return false;
    }
    display_ = display;
    context_ = context;
    return true;
}

}  // namespace gt::gl
