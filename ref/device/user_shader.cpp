#include "device/user_shader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "device/hlsl.hpp"
#include "device/shader_outline.hpp"

namespace gt::gl {
namespace {

constexpr auto pass_names =
    std::to_array<std::string_view>({"terrain_normals", "terrain_albedo", "page_writer", "mesh_material"});

/// How many components we read of each output.
std::vector<unsigned> outputs_of(UserPass pass) {
    switch (pass) {
        case UserPass::terrain_normals:
            return {3};
        case UserPass::terrain_albedo:
            return {4};
        case UserPass::page_writer:
            return {4, 4};
        case UserPass::mesh_material:
            break;
    }
    return {4, 4, 1};
}

bool is_hlsl(const std::filesystem::path& file) {
    const std::string extension = lower_case(to_utf8(file.extension()));
    if (extension == ".hlsl" || extension == ".fx") return true;
    if (extension == ".glsl" || extension == ".frag") return false;
    throw InputError(fmt::format(
        "{}: a shader's name must end in .glsl or .frag for GLSL, or .hlsl or .fx for HLSL", to_utf8(file)));
}

/// Drivers link an input that nothing feeds, and leave its value undefined.
void check_inputs(const std::string& file, std::string_view text) {
    constexpr auto known =
        std::to_array<std::string_view>({"v_offset", "v_normal", "v_tangent", "v_bitangent", "v_uv"});
    for (const std::string& input : glsl_inputs(text)) {
        if (std::ranges::find(known, input) == known.end()) {
            throw InputError(fmt::format("{}: there is no input \"{}\"; the inputs are: {}", file, input,
                                         fmt::join(known, ", ")));
        }
    }
}

std::string glsl_with_main(const std::string& text, std::string_view entry) {
    const bool versioned = without_comments(text).find("#version") != std::string::npos;
    return fmt::format("{}{}\nvoid main() {{ {}(); }}\n", versioned ? "" : "#version 330 core\n#line 1\n",
                       without_comments(text), entry);
}

}  // namespace

std::string_view name_of(UserPass pass) { return pass_names.at(static_cast<std::size_t>(pass)); }

bool is_run(UserPass pass, bool scene_has_meshes, bool scene_has_pages) {
    if (pass == UserPass::page_writer) return scene_has_pages;
    return pass != UserPass::mesh_material || scene_has_meshes;
}

UserShaders load_user_shaders(std::span<const std::filesystem::path> files, bool scene_has_meshes,
                              bool scene_has_pages) {
    UserShaders shaders;
    for (const std::filesystem::path& file : files) {
        const std::string name = to_utf8(file);
        const bool hlsl = is_hlsl(file);
        const std::string text = read_shader(file);
        if (!hlsl) check_inputs(name, text);
        bool defines_any = false;
        bool runs_any = false;
        for (std::size_t i = 0; i < pass_names.size(); ++i) {
            if (!defines_function(text, pass_names[i])) continue;
            defines_any = true;
            const auto pass = static_cast<UserPass>(i);
            if (!is_run(pass, scene_has_meshes, scene_has_pages)) continue;
            runs_any = true;
            if (shaders.contains(pass)) {
                throw InputError(fmt::format("{}: {} is already defined in {}; keep one", name, pass_names[i],
                                             shaders[pass].name));
            }
            shaders[pass] = {name,
                             hlsl ? hlsl_to_glsl(file, text, pass_names[i], outputs_of(pass))
                                  : glsl_with_main(text, pass_names[i]),
                             hlsl};
        }
        if (!defines_any) {
            throw InputError(fmt::format("{}: no pass found; name the shader's main function one of: {}",
                                         name, fmt::join(pass_names, ", ")));
        }
        if (!runs_any) {
            throw InputError(
                fmt::format("{}: this scene would never run it; mesh_material needs a mesh, and page_writer "
                            "a volume and a "
                            "mesh that blends",
                            name));
        }
    }
    return shaders;
}

}  // namespace gt::gl
