#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "scene/scene.hpp"
#include "texture/tolerances.hpp"

/// Draws scenes with OpenGL. Nothing behind this header shares shading code with the reference.
namespace gt {

namespace gl {
class Context;
class Renderer;
}  // namespace gl

/// A scene with its textures uploaded and its programs compiled. It keeps the device open.
class PreparedScene {
public:
    /// Runs every pass, starting with no page resident, and returns when the device has finished.
    /// Drivers finish compiling during the first call, so time later ones.
    void draw();

    /// The last frame drawn: the scene's channels in order, and the device's name in device_attribute.
    Image read() const;

    /// Draws, and returns the device's own milliseconds over the passes that shade the terrain and the
    /// meshes.
    double time();

    int pages_drawn() const;

    /// What the user should know of how the scene's shaders reached the driver.
    std::vector<std::string> notes() const;

private:
    friend class Gpu;
    explicit PreparedScene(std::shared_ptr<gl::Renderer> renderer) : renderer_(std::move(renderer)) {}
    std::shared_ptr<gl::Renderer> renderer_;
};

/// What a device was seen to do on probe patterns: docs/reference/bounds.md.
struct Calibration {
    Tolerances measured;                         // The worst seen.
    Tolerances tolerances;                       // The same with a margin, for a profile.
    std::map<std::string, std::string> sources;  // How each member was found, under its name.
};

/// llvmpipe reads its flags once, so the first Gpu of a process decides for all. See core/llvmpipe.hpp.
enum class Llvmpipe { filtering_in_float, as_it_comes };

/// A headless OpenGL context and the programs compiled in it, so keep one for many scenes.
/// Use it, and what it prepares, from one thread.
class Gpu {
public:
    /// Opens a real GPU if there is one, else Mesa's software device. Throws DeviceError if there is
    /// neither, or if the program was built without OpenGL.
    explicit Gpu(Llvmpipe llvmpipe = Llvmpipe::filtering_in_float);

    /// "RENDERER, OpenGL VERSION", from the driver's own strings, and whether llvmpipe filters in float.
    const std::string& name() const { return name_; }

    /// Plants `scene.faults`. Throws InputError for a bad shader or a scene too large for the device.
    PreparedScene prepare(const Scene& scene);

    Image capture(const Scene& scene) {
        PreparedScene prepared = prepare(scene);
        prepared.draw();
        return prepared.read();
    }

    /// The seed picks the probes.
    Calibration calibrate(unsigned seed = 1);

private:
    std::shared_ptr<gl::Context> context_;
    std::string name_;
};

}  // namespace gt
