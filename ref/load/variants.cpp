#include "load/variants.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "load/with_shaders.hpp"
#include "scene/draw.hpp"
#include "witness/passes.hpp"

namespace gt {
namespace {

constexpr std::size_t most_variants = 32;  // All are on the device at once.

void refuse_too_many(std::size_t count) {
    if (count > most_variants)
        throw InputError(fmt::format("that makes over {} variants; bench takes no more", most_variants));
}

/// A comma inside brackets is part of a value.
std::vector<std::string> assignments_of(const std::string& list) {
    const std::size_t equals = list.find('=');
    if (equals == std::string::npos) return {list};
    const std::string name = list.substr(0, equals + 1);
    std::vector<std::string> assignments{name};
    int depth = 0;
    for (const char c : list.substr(equals + 1)) {
        depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
        if (c == ',' && depth == 0) {
            assignments.push_back(name);
        } else {
            assignments.back() += c;
        }
    }
    return assignments;
}

std::vector<std::vector<std::string>> every_choice(const std::vector<std::string>& lists) {
    std::vector<std::vector<std::string>> choices(1);
    for (const std::string& list : lists) {
        std::vector<std::vector<std::string>> longer;
        for (const auto& choice : choices) {
            for (const std::string& assignment : assignments_of(list))
                longer.emplace_back(choice).push_back(assignment);
        }
        refuse_too_many(longer.size());
        choices = std::move(longer);
    }
    return choices;
}

std::filesystem::path own_file(const Scene& scene) {
    const std::vector<Draw> draws = draws_of(scene);
    const auto drawn = std::ranges::find_if(draws, [](const Draw& draw) { return !draw.passes.empty(); });
    return path_from_utf8(drawn->passes.back().pixel->sources.at(0).name);
}

SceneVariant technique_variant(const std::filesystem::path& file, const std::string& technique,
                               LoadOptions options) {
    options.overrides.push_back("terrain.technique=" + technique);
    SceneVariant variant{.name = technique, .loaded = load_scene(file, options)};
    Scene& scene = variant.loaded.scene;
    const auto is_plain = [](const Layer& layer) { return layer.albedo->is_constant(); };
    if (kernel_layers(scene).empty() && std::ranges::all_of(scene.terrain.layers, is_plain))
        throw InputError(
            fmt::format("{}: --technique needs a [[terrain.layer]] with a texture", to_utf8(file)));
    scene.terrain.shader.clear();
    if (user_passes(scene).empty()) variant.formula = scene;
    return variant;
}

}  // namespace

/// Our functions count as a user's would, when they are passes of their own.
Scene SceneVariant::counted() const {
    const ShaderPasses& passes = loaded.scene.terrain.shader;
    Scene scene = loaded.scene;
    if (!formula || (!passes.empty() && !passes.back().ours)) return scene;
    witness::Replacements functions;
    for (const std::string_view function : {"terrain_normals", "terrain_albedo"}) {
        const auto own = std::ranges::find(passes, function, &ShaderPass::name);
        functions[function] =
            own != passes.end() ? own->pixel : witness::surface_function(*formula, function);
    }
    scene.terrain.shader.clear();
    witness::replace_functions(scene, functions);
    return scene;
}

std::vector<SceneVariant> load_variants(const LoadedScene& own, const VariantRequest& request,
                                        LoadOptions options) {
    const bool has_own = !user_passes(own.scene).empty();
    if (!has_own && !request.defines.empty())
        throw InputError(to_utf8(own.files[0]) + ": --define is for a scene with a shader of its own");
    const auto choices = every_choice(request.defines);
    std::vector<std::filesystem::path> files = request.shaders;
    if (files.empty() && (has_own || request.techniques.empty())) files.emplace_back();
    refuse_too_many(files.size() * choices.size() + request.techniques.size());

    std::vector<SceneVariant> variants;
    for (const std::filesystem::path& file : files) {
        for (const std::vector<std::string>& defines : choices) {
            SceneVariant& variant = variants.emplace_back(SceneVariant{to_utf8(file), file, defines, own});
            if (has_own) {
                options.swap = ShaderSwap{file, defines};
                variant.loaded = load_scene(own.files[0], options);
                if (file.empty()) variant.file = own_file(own.scene);
                if (file.empty() && defines.empty()) variant.name = to_utf8(variant.file.filename());
                for (const std::string& define : defines)
                    variant.name += (variant.name.empty() ? "" : " ") + define;
                continue;
            }
            LoadedScene reference = own;
            if (file.empty()) {
                variant.name = own.scene.terrain.technique.name;
            } else {
                variant.loaded = with_shaders(own, {&file, 1}, options);
                fit_reference(reference, variant.loaded);
            }
            variant.formula = std::move(reference.scene);
        }
    }
    options.swap.reset();
    for (const std::string& technique : request.techniques)
        variants.push_back(technique_variant(own.files[0], technique, options));
    return variants;
}

}  // namespace gt
