#include "device/user_shader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "shader/compile/functions.hpp"

namespace gt::gl {
namespace {

constexpr auto pass_names =
    std::to_array<std::string_view>({"terrain_normals", "terrain_albedo", "page_writer", "mesh_material"});

/// How many components we read of each output.
std::vector<std::size_t> outputs_of(UserPass pass) {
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

/// GLSL gets its `main`, and the version that counts if it names none, at its end, where they move no line.
ShaderSource source_for(const std::filesystem::path& file, std::string_view entry) {
    if (is_hlsl(file)) return {.file = file, .entry = std::string(entry)};
    std::string text = read_text(file) + "\n#version 330 core\n";
    if (!entry.empty()) text += fmt::format("void main() {{ {}(); }}\n", entry);
    return {.file = file, .texts = {{file.lexically_normal(), text}}};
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
        const auto functions = functions_named_in(source_for(file, ""));
        bool defines_any = false;
        bool runs_any = false;
        for (std::size_t i = 0; i < pass_names.size(); ++i) {
            if (!functions.contains(pass_names[i])) continue;
            defines_any = true;
            const auto pass = static_cast<UserPass>(i);
            if (!is_run(pass, scene_has_meshes, scene_has_pages)) continue;
            runs_any = true;
            if (shaders.contains(pass)) {
                throw InputError(fmt::format("{}: {} is already defined in {}; keep one", name, pass_names[i],
                                             shaders[pass].text.name));
            }
            shaders[pass] = connect_pass(pass_names[i], compile_shader(source_for(file, pass_names[i])).pixel,
                                         outputs_of(pass));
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
