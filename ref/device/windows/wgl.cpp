#include <windows.h>

#include "core/error.hpp"
#include "device/system_context.hpp"

// On a laptop with two GPUs, the drivers give the faster to a program that exports these.
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}

namespace gt::gl {
namespace {

// From WGL_ARB_create_context and WGL_ARB_create_context_profile.
using CreateContext = HGLRC(WINAPI*)(HDC, HGLRC, const int*);
constexpr int major_version_key = 0x2091;
constexpr int minor_version_key = 0x2092;
constexpr int profile_key = 0x9126;
constexpr int core_profile = 1;
constexpr int compatibility_profile = 2;

/// WGL draws only through a window. Ours is never shown.
HWND hidden_window() {
    const WNDCLASSW type{.style = CS_OWNDC,
                         .lpfnWndProc = DefWindowProcW,
                         .hInstance = GetModuleHandleW(nullptr),
                         .lpszClassName = L"groundtruth"};
    RegisterClassW(&type);  // It fails harmlessly from the second time on.
    return CreateWindowW(type.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, type.hInstance,
                         nullptr);
}

/// The function that makes a modern context is had only from an old one. Null if the driver has none.
CreateContext context_maker(HDC surface) {
    const PIXELFORMATDESCRIPTOR format{.nSize = sizeof format,
                                       .nVersion = 1,
                                       .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                       .iPixelType = PFD_TYPE_RGBA,
                                       .cColorBits = 24};
    if (SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format) == FALSE) return nullptr;
    const HGLRC old = wglCreateContext(surface);
    if (old == nullptr) return nullptr;
    const PROC found =
        wglMakeCurrent(surface, old) ? wglGetProcAddress("wglCreateContextAttribsARB") : nullptr;
    wglMakeCurrent(nullptr, nullptr);
    wglDeleteContext(old);
    return reinterpret_cast<CreateContext>(reinterpret_cast<void (*)()>(found));
}

}  // namespace

SystemContext::SystemContext() {
    const HWND window = hidden_window();
    if (window != nullptr && open(GetDC(window))) return;
    DestroyWindow(window);
    throw DeviceError(
        "no OpenGL device: no driver offers OpenGL 3.3. Install your GPU's driver, or put the opengl32.dll "
        "of "
        "Mesa's software one, with its other files, beside groundtruth.exe");
}

SystemContext::~SystemContext() {
    wglMakeCurrent(nullptr, nullptr);
    wglDeleteContext(static_cast<HGLRC>(context_));
    DestroyWindow(WindowFromDC(static_cast<HDC>(display_)));
}

void SystemContext::make_current() const {
    if (wglGetCurrentContext() != context_)
        wglMakeCurrent(static_cast<HDC>(display_), static_cast<HGLRC>(context_));
}

bool SystemContext::open(void* display) {
    const auto surface = static_cast<HDC>(display);
    const CreateContext create = context_maker(surface);
    if (create == nullptr) return false;
    HGLRC context = nullptr;
    for (const int version : versions) {
        for (const int profile : {compatibility_profile, core_profile}) {
            const std::array attributes{
                major_version_key, version / 10, minor_version_key, version % 10, profile_key, profile, 0};
            if (context == nullptr) context = create(surface, nullptr, attributes.data());
        }
    }
    if (context == nullptr) return false;
    if (wglMakeCurrent(surface, context) == FALSE) {
        wglDeleteContext(context);
        return false;
    }
    display_ = display;
    context_ = context;
    return true;
}

}  // namespace gt::gl
