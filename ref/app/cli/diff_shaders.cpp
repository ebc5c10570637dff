#include "app/cli/diff_parts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "explain/effects/compare_files.hpp"
#include "judge/suite.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "render/shader_survey.hpp"

namespace gt::cli {
namespace {

/// Git gives a file's old version in a folder of its own, so that one also looks beside the new.
ShaderHints hints_for(const PartsRequest& request, const std::filesystem::path& file) {
    ShaderHints hints = request.hints;
    hints.file = file;
    if (file != request.new_file && !is_no_file(request.new_file))
        hints.include.push_back(absolute(request.new_file).parent_path());
    return hints;
}

/// A map is drawn as `init` would have it; in a scene, the file takes the place of its shader.
Scene scene_drawn_by(ShaderHints hints, const std::filesystem::path& scene, const Context& context) {
    LoadOptions options = context.load_options();
    if (extension_of(scene) == ".scmap") {
        hints.map = scene;
        return parse_scene(starter_scene(hints, "."), scene.filename(), options).scene;
    }
    options.swap = ShaderSwap{hints.file, hints.defines};
    LoadedScene loaded = load_scene(scene, options);
    if (!is_among(hints.file, loaded.files))
        throw InputError(
            fmt::format("{} has no shader that {} could replace; give a scene with a [terrain.shader] or a "
                        "[mesh.shader], or a map",
                        to_utf8(scene), to_utf8(hints.file)));
    return std::move(loaded.scene);
}

PictureChange drawn_change(const PartsRequest& request, const std::filesystem::path& scene,
                           const Context& context) {
    const Scene before = scene_drawn_by(hints_for(request, request.old_file), scene, context);
    const Scene after = scene_drawn_by(hints_for(request, request.new_file), scene, context);
    PictureChange change = picture_change(render(before, {.simd = context.simd}).frame,
                                          render(after, {.simd = context.simd}).frame);
    const ShaderCost was = shader_cost(before, {.simd = context.simd});
    const ShaderCost is = shader_cost(after, {.simd = context.simd});
    change.figures = {{"texture_reads", was.mean_reads(), is.mean_reads()},
                      {"operations", was.mean_operations(), is.mean_operations()}};
    return change;
}

/// Of several scenes, the picture is of the one that changes most.
void add_pictures(const PartsRequest& request, const Context& context, PartsDiff& diff) {
    const std::vector<SceneFile> scenes = find_scenes({request.scene});
    const bool broken = std::ranges::count(diff.parts, PartState::broken, &Part::state) > 0;
    for (const SceneFile& scene : scenes) {
        try {
            PictureChange change = drawn_change(request, scene.path, context);
            if (scenes.size() > 1)
                diff.notes.push_back(
                    fmt::format("{}: {} changed", scene.name, counted(change.pixels, "pixel")));
            if (!diff.picture || change.pixels > diff.picture->pixels) diff.picture = std::move(change);
        } catch (const InputError& error) {
            if (!broken && scenes.size() == 1) throw;
            diff.notes.push_back(fmt::format("{} was not drawn: {}", scene.name, error.what()));
        }
    }
}

}  // namespace

PartsDiff diff_shaders(const PartsRequest& request, const Context& context) {
    const auto compiled = [&](const std::filesystem::path& file) {
        return is_no_file(file) ? WholeFile{} : compile_whole_file(hints_for(request, file));
    };
    const WholeFile before = compiled(request.old_file);
    const WholeFile after = compiled(request.new_file);
    for (const WholeFile* file : {&before, &after}) {
        if (file->techniques.size() <= 1 && !file->faults.empty() && is_our_limit(file->faults[0]))
            throw InputError(file->faults[0]);
    }
    const auto& named = is_no_file(request.new_file) ? request.old_file : request.new_file;
    PartsDiff diff = compare_files(before, after, to_utf8(named.filename()));
    if (!request.scene.empty()) add_pictures(request, context, diff);
    return diff;
}

}  // namespace gt::cli
