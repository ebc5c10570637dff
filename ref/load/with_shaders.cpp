#include "load/with_shaders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/toml/toml_string.hpp"
#include "scene/api_rules.hpp"
#include "scene/draw.hpp"
#include "shader/compile/functions.hpp"
#include "witness/passes.hpp"

namespace gt {
namespace {

using witness::Function;

/// GLSL gets its `main`, and the version that counts if it names none, at its end, where they move no line.
ShaderSource function_source(const std::filesystem::path& file, std::string_view entry) {
    if (language_of(file) == Language::hlsl) return {.file = file, .entry = std::string(entry)};
    std::string text = read_text(file) + "\n#version 330 core\n";
    if (!entry.empty()) text += fmt::format("void main() {{ {}(); }}\n", entry);
    return {.file = file, .texts = {{file.lexically_normal(), text}}};
}

std::vector<Function> functions_defined_in(const std::filesystem::path& file) {
    if (language_of(file) != Language::hlsl && !has_extension(file, {".glsl", ".frag"}))
        throw InputError(to_utf8(file) +
                         ": a shader's name must end in .glsl or .frag for GLSL, or .hlsl or .fx for HLSL");
    const auto names = functions_named_in(function_source(file, ""));
    std::vector<Function> defined;
    std::ranges::copy_if(witness::functions, std::back_inserter(defined),
                         [&](const Function& f) { return names.contains(f.name); });
    return defined;
}

/// Those of the file that the scene's kernels run. None if it is to take another program's place.
std::vector<Function> functions_run(const std::filesystem::path& file, const Scene& scene) {
    const auto is_idle = [&](const Function& function) { return !witness::runs(scene, function.name); };
    const bool has_own = !user_passes(scene).empty();
    std::vector<Function> defined;
    try {
        if (!std::ranges::all_of(witness::functions, is_idle)) defined = functions_defined_in(file);
    } catch (const InputError&) {
        if (!has_own) throw;  // Else it may need the defines and folders of the scene's own.
    }
    const bool defines_any = !defined.empty();
    std::erase_if(defined, is_idle);
    if (!defined.empty() || has_own) return defined;
    if (defines_any) {
        throw InputError(to_utf8(file) +
                         ": this scene would never run it; mesh_material needs a mesh, and page_writer a "
                         "volume and a mesh that blends");
    }
    if (scene.terrain.technique.family != Family::landscape && !outline_of({.file = file}).techniques.empty())
        return {};
    throw InputError(to_utf8(file) +
                     ": no pass found; name the shader's main function one of: terrain_normals, "
                     "terrain_albedo, page_writer, mesh_material");
}

void require_outputs(const Function& function, const ShaderModule& module) {
    const std::string& file = module.sources[0].name;
    if (rules_of(module.api).has_descriptor_sets)
        throw InputError(file + ": a built-in pass takes OpenGL's GLSL, and this is Vulkan's");
    if (rules_of(module.api).globals_are_shared) return;  // An output may be another function's.
    const auto needed =
        std::ranges::count_if(function.outputs, [](std::size_t components) { return components > 0; });
    for (int i = 0; i < needed; ++i) {
        const auto output = std::ranges::find(module.outputs, i, &VaryingDeclaration::location);
        if (output == module.outputs.end() || output->span.count < function.outputs.at(i))
            throw InputError(
                fmt::format("{}: {} must write a float4 with the semantic COLOR{}", file, function.name, i));
    }
    if (std::ssize(module.outputs) > needed)
        throw InputError(
            fmt::format("{}: {} must write nothing past COLOR{}", file, function.name, needed - 1));
}

/// Reads the scene again with the file swapped in.
LoadedScene swapped(const LoadedScene& own, const std::filesystem::path& file, LoadOptions options) {
    options.swap = ShaderSwap{file};
    const bool is_effect = user_passes(own.scene).empty();
    const bool has_formula = !own.map || !own.map->substituted;
    if (is_effect) {
        options.overrides.push_back(
            fmt::format("terrain.shader = {{ interface = 'faf', file = {}, technique = {} }}",
                        toml_string(to_utf8(std::filesystem::absolute(file))),
                        toml_string(has_formula ? own.scene.terrain.technique.name : own.map->technique)));
    }
    LoadedScene loaded = load_scene(own.files[0], options);
    Scene& scene = loaded.scene;
    scene.faults = own.scene.faults;
    scene.camera = own.scene.camera;
    if (!is_effect) return loaded;
    if (!has_formula) {
        loaded.notes.push_back(
            fmt::format("{} has no formula, so the effect is its own reference", own.map->technique));
        return loaded;
    }

    // The effect gives only the lit colour, pushes its vertices away from the eye, and has no pass for pages.
    scene.light.fog.reset();
    loaded.replaced = {"terrain_albedo"};
    loaded.unwritten = {"depth", "position", "albedo", "normal", "roughness"};
    if (pages_are_read(scene))
        scene.terrain.shader.insert(scene.terrain.shader.begin(), witness::our_pages_pass(own.scene));
    return loaded;
}

}  // namespace

LoadedScene with_shaders(LoadedScene loaded, std::span<const std::filesystem::path> files,
                         LoadOptions options) {
    witness::Replacements functions;
    std::vector<std::filesystem::path> others;
    std::vector<std::filesystem::path> read;
    for (const std::filesystem::path& file : files) {
        const std::vector<Function> run = functions_run(file, loaded.scene);
        if (run.empty()) others.push_back(file);
        for (const Function& function : run) {
            if (functions.contains(function.name)) {
                throw InputError(fmt::format("{}: {} is already defined in {}; keep one", to_utf8(file),
                                             function.name, functions[function.name]->sources[0].name));
            }
            const CompiledShader compiled = compile_shader(function_source(file, function.name));
            require_outputs(function, *compiled.pixel);
            functions[function.name] = compiled.pixel;
            read.push_back(file);
            read.insert(read.end(), compiled.files.begin(), compiled.files.end());
        }
    }
    if (others.size() > 1)
        throw InputError(to_utf8(loaded.files[0]) +
                         ": --shader takes the place of this scene's own shader, so give it once");
    if (!others.empty()) loaded = swapped(loaded, others[0], std::move(options));
    if (functions.empty()) return loaded;

    for (const Function& function : witness::functions) {
        if (functions.contains(function.name)) {
            loaded.replaced.emplace_back(function.name);
        } else if (witness::runs(loaded.scene, function.name)) {
            // A misspelt function would otherwise pass unseen, on the strength of our shader.
            loaded.notes.push_back(
                fmt::format("no --shader defines {}, so ours drew that pass", function.name));
        }
    }
    witness::replace_functions(loaded.scene, functions);
    loaded.files.insert(loaded.files.end(), read.begin(), read.end());
    return loaded;
}

bool fit_reference(LoadedScene& own, const LoadedScene& tested) {
    if (own.map && own.map->substituted && !tested.map.value().substituted) {
        own = tested;
        return true;
    }
    return !tested.scene.light.fog && std::exchange(own.scene.light.fog, std::nullopt);
}

}  // namespace gt
