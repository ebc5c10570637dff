#include "app/cli/diff_parts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/report/graph_json.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "unreal/asset_text.hpp"
#include "unreal/live_graph.hpp"

namespace gt::cli {
namespace {

unreal::Asset comparable_asset(const std::filesystem::path& file) {
    unreal::Asset asset = unreal::read_asset(file);
    if (asset.kind == unreal::AssetKind::other) {
        throw InputError(
            fmt::format("{}: it holds a {}; give a material, an instance, a function, a parameter "
                        "collection, an RVT or a texture",
                        to_utf8(file), asset.class_name));
    }
    return asset;
}

/// A part that one side lacks has no name there.
Part compare_asset_parts(const unreal::AssetPart& before, const unreal::AssetPart& after) {
    const unreal::AssetPart& latest = after.name.empty() ? before : after;
    Part part{.name = latest.name, .title = latest.title, .reaches_pixels = false};
    const unreal::Fact none;
    for (const auto& [old_index, new_index] :
         match_parts(before.facts, after.facts, &unreal::Fact::subject)) {
        const unreal::Fact& was = old_index ? before.facts[*old_index] : none;
        const unreal::Fact& is = new_index ? after.facts[*new_index] : none;
        if (was.text == is.text) continue;
        const unreal::Fact& fact = new_index ? is : was;
        part.changes.push_back(
            {fact.is_wire ? ChangeKind::wire : ChangeKind::value, fact.subject, was.text, is.text});
        if (!fact.is_cosmetic) part.reaches_pixels = true;
    }
    if (before.name.empty() || after.name.empty()) {
        part.state = before.name.empty() ? PartState::added : PartState::removed;
        part.reaches_pixels = true;
    } else if (part.changes.empty()) {
        part.reaches_pixels = true;
    } else {
        part.state = PartState::changed;
    }
    return part;
}

/// Each takes the place of the scene's asset of its name, or failing that, of its only material.
PictureChange drawn_in_scene(const std::filesystem::path& scene, const unreal::Asset& before,
                             const unreal::Asset& after, const Context& context) {
    const std::vector<std::filesystem::path> files = context.load(scene).files;
    const auto named = [&](const unreal::Asset& asset) {
        return std::ranges::find_if(files, [&](const std::filesystem::path& file) {
            return unreal::is_asset_path(file) && lower_case(to_utf8(file.stem())) == lower_case(asset.name);
        });
    };
    const auto place = named(before) != files.end() ? named(before) : named(after);
    if (place == files.end() &&
        (std::ranges::none_of(files, unreal::is_asset_path) ||
         (after.kind != unreal::AssetKind::material && after.kind != unreal::AssetKind::instance))) {
        throw InputError(
            fmt::format("{} does not use {}; init --shader writes a scene around a material that does",
                        to_utf8(scene), after.name));
    }
    const auto frame = [&](const unreal::Asset& asset) {
        LoadOptions options = context.load_options();
        if (place != files.end()) options.revision = AssetRevision{*place, asset.file};
        if (place == files.end()) options.swap = ShaderSwap{asset.file};
        return render(load_scene(scene, options).scene, {.simd = context.simd}).frame;
    };
    Image old_frame = frame(before);
    return picture_change(std::move(old_frame), frame(after));
}

}  // namespace

PartsDiff diff_assets(const PartsRequest& request, const Context& context) {
    if (request.hints.adds_text())
        throw InputError("--prelude, --include and --define are for shader text, not for Unreal assets");
    const unreal::Asset old_asset = comparable_asset(request.old_file);
    const unreal::Asset new_asset = comparable_asset(request.new_file);
    const std::vector<unreal::AssetPart> before = unreal::asset_parts(old_asset);
    const std::vector<unreal::AssetPart> after = unreal::asset_parts(new_asset);
    const unreal::LiveGraph old_live = unreal::live_graph(old_asset);
    const unreal::LiveGraph new_live = unreal::live_graph(new_asset);
    const bool acts_alike = old_live.form == new_live.form;

    PartsDiff diff{.noun = new_asset.graph.nodes.empty() ? "part" : "node"};
    const unreal::AssetPart none;
    for (const auto& [old_index, new_index] : match_parts(before, after, &unreal::AssetPart::name)) {
        Part& part = diff.parts.emplace_back(
            compare_asset_parts(old_index ? before[*old_index] : none, new_index ? after[*new_index] : none));
        const bool is_live =
            part.title.empty() || old_live.nodes.contains(part.name) || new_live.nodes.contains(part.name);
        if (part.state != PartState::same && (acts_alike || !is_live)) part.reaches_pixels = false;
    }
    if (old_asset.engine() != new_asset.engine())
        diff.notes.push_back(
            fmt::format("saved by Unreal {}, and then by {}", old_asset.engine(), new_asset.engine()));
    if (!new_asset.graph.nodes.empty()) diff.graph = graph_changes_json(old_asset, new_asset, diff);
    if (!request.scene.empty()) diff.picture = drawn_in_scene(request.scene, old_asset, new_asset, context);
    return diff;
}

}  // namespace gt::cli
