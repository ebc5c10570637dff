#pragma once

#include <map>
#include <string>
#include <vector>

#include "scene/bindings.hpp"
#include "scene/shader_module.hpp"

/// One stage of a user's shader as GLSL, and what it is given under the names that a driver will report.
namespace gt::gl {

/// A scalar, a vector, a matrix by columns, or an array of one of them.
struct NamedNumbers {
    std::vector<double> values;  // Empty if nothing sets them.
    std::size_t outer = 0;       // A driver lists only element 0 of a buffer's array of structs.
};

using NumberTable = std::multimap<std::string, NamedNumbers, std::less<>>;

struct TextureRead {
    const TextureDeclaration* texture = nullptr;
    const TextureDeclaration* sampler = nullptr;  // If it is a separate one.
};

/// The GLSL that names each scalar of an input or output.
using Scalars = std::vector<std::string>;

struct StageText {
    std::string glsl;
    NumberTable numbers;
    std::map<std::string, TextureRead, std::less<>> textures;
    bool reads_window_position = false;
    bool writes_depth = false;
    bool defers_discard = false;  // It only sets `gt_discarded`.

    // Of a translation, in the order of the module's.
    std::vector<Scalars> inputs;
    std::vector<Scalars> outputs;
    std::string clip_position = "gl_Position";
};

StageText as_written(const ShaderModule& module, const Bindings& bindings);

/// GLSL 4.30 by SPIRV-Cross. Its entry point is `gt_main`, and its inputs and outputs are plain globals, for
/// a `main` of ours to fill and to pass on.
/// Throws InputError if there is no such form.
StageText translated(const ShaderModule& module, const Bindings& bindings);

}  // namespace gt::gl
