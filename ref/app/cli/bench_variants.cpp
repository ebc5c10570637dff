#include "app/cli/bench_variants.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "judge/check_scene.hpp"
#include "load/load_scene.hpp"
#include "load/with_shaders.hpp"
#include "scene/draw.hpp"

namespace gt::cli {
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
    const ShaderModule& last = *std::ranges::find(draws, Kernel::none, &Draw::kernel)->passes.back().pixel;
    return path_from_utf8(last.sources.at(0).name);
}

Variant technique_variant(const Context& context, const std::filesystem::path& scene,
                          const std::string& technique) {
    LoadOptions options = context.load_options();
    options.overrides.push_back("terrain.technique=" + technique);
    Variant variant{.name = technique, .scene = load_scene(scene, options).scene};
    const Terrain& terrain = variant.scene.terrain;
    const auto is_plain = [](const Layer& layer) { return layer.albedo->is_constant(); };
    if (kernel_layers(variant.scene).empty() && std::ranges::all_of(terrain.layers, is_plain))
        throw InputError(
            fmt::format("{}: --technique needs a [[terrain.layer]] with a texture", to_utf8(scene)));
    variant.scene.terrain.shader.clear();
    if (user_passes(variant.scene).empty()) variant.formula = variant.scene;
    return variant;
}

}  // namespace

std::vector<Variant> load_variants(const Context& context, const VariantRequest& request) {
    const LoadedScene loaded = context.load(request.scene);
    refuse_stand_ins(loaded);
    const Scene& own = loaded.scene;
    const bool has_own = !user_passes(own).empty();
    if (!has_own && !request.defines.empty())
        throw InputError(to_utf8(request.scene) + ": --define is for a scene with a shader of its own");
    const auto choices = every_choice(request.defines);
    std::vector<std::filesystem::path> files = request.shaders;
    if (files.empty() && (has_own || request.techniques.empty())) files.emplace_back();
    refuse_too_many(files.size() * choices.size() + request.techniques.size());

    std::vector<Variant> variants;
    for (const std::filesystem::path& file : files) {
        for (const std::vector<std::string>& defines : choices) {
            Variant& variant = variants.emplace_back(Variant{to_utf8(file), file, defines, own});
            if (has_own) {
                LoadOptions options = context.load_options();
                options.swap = ShaderSwap{file, defines};
                variant.scene = load_scene(request.scene, options).scene;
                if (file.empty()) variant.file = own_file(own);
                if (file.empty() && defines.empty()) variant.name = to_utf8(variant.file.filename());
                for (const std::string& define : defines)
                    variant.name += (variant.name.empty() ? "" : " ") + define;
                continue;
            }
            LoadedScene reference = loaded;
            if (file.empty()) {
                variant.name = own.terrain.technique.name;
            } else {
                const LoadedScene tested = context.with_shaders(loaded, {file});
                fit_reference(reference, tested);
                variant.scene = tested.scene;
                variant.replaced = tested.replaced;
            }
            variant.formula = std::move(reference.scene);
        }
    }
    for (const std::string& technique : request.techniques)
        variants.push_back(technique_variant(context, request.scene, technique));
    return variants;
}

}  // namespace gt::cli
