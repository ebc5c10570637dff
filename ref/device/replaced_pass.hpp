#pragma once

#include <cstddef>
#include <span>

#include "device/program.hpp"
#include "scene/shader.hpp"

/// A user's function in place of one pass of a built-in material. It is fed by geometry.vert.
namespace gt::gl {

struct ReplacedPass {
    ShaderPass pass;  // Its function's name, its module, and what each input holds while `origin` is 0.
    ShaderText text;
};

/// `outputs` gives the components that we read of each. Throws InputError if the interface is another.
ReplacedPass connect_pass(std::string_view name, ShaderModulePtr module,
                          std::span<const std::size_t> outputs);

}  // namespace gt::gl
