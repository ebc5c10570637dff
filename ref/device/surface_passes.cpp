#include "device/gpu.hpp"
#include "device/parameters.hpp"
#include "device/replaced_pass.hpp"
#include "device/shader_source.hpp"
#include "shader/compile/compile.hpp"

namespace gt {

ShaderPasses surface_passes(const Scene& scene) {
    const auto pass = [&](std::string_view name, const char* expression) {
        std::vector<gl::Define> defines = gl::scene_defines(scene);
        defines.push_back({"SURFACE", expression});
        return gl::connect_pass(name, compile_text(gl::embedded_shader("surface.frag", defines).glsl), {})
            .pass;
    };
    return {pass("terrain_normals", "vec4(surface_normal(), 0.0)"),
            pass("terrain_albedo", "surface_albedo()")};
}

}  // namespace gt
