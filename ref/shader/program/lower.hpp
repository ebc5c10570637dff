#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"
#include "scene/bindings.hpp"
#include "scene/shader_module.hpp"
#include "shader/program/program.hpp"
#include "texture/tolerances.hpp"

namespace gt::shader {

/// Something that a program is to give. All that nothing wanted needs is left out.
struct Wanted {
    enum class Kind {
        output,     // ShaderModule::outputs[index].
        position,   // Of a vertex, in clip space.
        discarded,  // A flag.
        variable  // The last value given to NAME, or to NAME:LINE on that line; else 0. Empty if there is no
                  // such.
    };
    Kind kind = Kind::output;
    std::size_t index = 0;
    std::string name;
};

struct LowerOptions {
    std::vector<Wanted> wanted;
    bool for_bounds = false;
    bool unknowns = false;      // For bounds: an unknown value has its whole range, not its stand-in.
    FunctionTolerances device;  // For bounds.

    /// For bounds: a result is undefined too where it passes the least range that its language promises, or
    /// comes from an index that some devices share between pixels.
    bool portable = false;

    bool lines = false;        // Keeps a Note wherever a line starts to run.
    bool traced = false;       // Keeps a Note for each assignment, branch and read.
    bool rows_run_up = false;  // The shader's y, and so its dFdy, runs up the screen.
    Pixel frame_size{1, 1};    // That of an earlier pass's target.

    /// Uniforms and textures' sizes become named symbols. The program can then be listed and compared, not
    /// run.
    bool symbolic = false;
};

/// Throws InputError, with the file and line, for what we do not evaluate and for a program past the limits.
Program lower(const ShaderModule& module, const Bindings& bindings, const LowerOptions& options);

}  // namespace gt::shader
