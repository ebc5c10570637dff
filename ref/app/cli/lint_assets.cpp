#include "app/cli/lint_assets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "explain/wiring/linter.hpp"

namespace gt::cli {
namespace {

struct LintedAsset {
    std::filesystem::path file;
    bool was_named = false;
    bool is_passed_over = false, is_judged = false;
    std::string class_name, engine;
    int nodes = 0;
    wiring::Verdict verdict;
};

void lint_asset(unreal::Project& project, wiring::Linter& linter, LintedAsset& linted) {
    using unreal::AssetKind;
    try {
        const unreal::Asset& stored = project.open_as_stored(linted.file);
        linted.class_name = stored.class_name;
        linted.engine = stored.engine();
        linted.nodes = stored.graph.expression_count();
        const unreal::Asset& asset = linted.was_named ? project.open(linted.file) : stored;
        if (asset.kind == AssetKind::other && linted.was_named) {
            throw InputError(
                fmt::format("{}: it holds a {}; give a material, an instance, a function or a folder",
                            to_utf8(linted.file), asset.class_name));
        }
        linted.is_passed_over = asset.kind == AssetKind::other;
        if (asset.kind != AssetKind::material && asset.kind != AssetKind::instance &&
            asset.kind != AssetKind::function)
            return;
        linted.verdict = linter.lint(asset);
        linted.is_judged = true;
        for (std::string& error : linted.verdict.errors)
            error = fmt::format("{}: {}", to_utf8(linted.file), error);
    } catch (const unreal::ParentIsEpics& error) {  // Nothing that the user could mend.
        if (linted.was_named) linted.verdict.errors = {error.what()};
        linted.verdict.notes = {"not judged, since its parent is Epic's or is not set"};
    } catch (const InputError& error) {
        // No rule needs a texture, and packs keep theirs from long before 4.19.
        linted.is_passed_over = !linted.was_named && unreal::holds_texture(linted.file);
        linted.verdict.errors = {error.what()};
    }
}

/// A project at a time, so that only one is in memory.
std::vector<LintedAsset> lint_all(const AssetRequest& request) {
    std::map<std::filesystem::path, LintedAsset> unique;
    for (const auto* files : {&request.named, &request.found})
        for (const std::filesystem::path& file : *files)
            unique.emplace(std::filesystem::absolute(file).lexically_normal(),
                           LintedAsset{file, files == &request.named});
    std::vector<LintedAsset> all;
    std::map<std::filesystem::path, std::vector<std::size_t>> projects;
    unreal::Project locator;
    for (auto& [file, linted] : unique) {
        projects[locator.folder_of(file)].push_back(all.size());
        all.push_back(std::move(linted));
    }
    for (const auto& entry : projects) {
        const std::vector<std::size_t>& members = entry.second;
        unreal::Project project;
        wiring::Linter linter(project, request.writer);
        for_each_index(static_cast<int>(members.size()),
                       [&](int i) { lint_asset(project, linter, all[members[i]]); });
    }
    std::erase_if(all, [](const LintedAsset& linted) { return linted.is_passed_over; });
    return all;
}

Json finding_json(const LintedAsset& linted, const wiring::Finding& finding) {
    Json entry{{"rule", finding.rule},
               {"file", to_utf8(linted.file)},
               {"place", finding.place()},
               {"nodes", Json::array()},
               {"title", finding.nodes[0].title},
               {"in", finding.nodes[0].owner},
               {"message", finding.message},
               {"fix", finding.fix}};
    for (const wiring::Spot& spot : finding.nodes) entry["nodes"].push_back(spot.name);
    return entry;
}

/// Texts in the order in which they came, each with the files that share it: instances repeat their parent.
class SharedTexts {
public:
    void add(const std::string& text, const std::filesystem::path& file) {
        const auto [entry, is_new] = places_.emplace(text, groups.size());
        if (is_new) groups.emplace_back(text, std::vector<std::string>{});
        groups[entry->second].second.push_back(to_utf8(file));
    }

    std::vector<std::pair<std::string, std::vector<std::string>>> groups;

private:
    std::map<std::string, std::size_t> places_;
};

void print_assets(const std::vector<LintedAsset>& all, const Context& context) {
    constexpr std::int64_t most_errors = 20;  // A checkout without Git LFS has thousands.
    SharedTexts findings;
    SharedTexts notes;
    std::int64_t errors = 0;
    std::int64_t unjudged = 0;
    std::int64_t faulty = 0;
    std::int64_t judged = 0;
    for (const auto& linted : all) {
        for (const wiring::Finding& finding : linted.verdict.findings)
            findings.add(fmt::format("{}: {}\n  {}.\n  fix: {}", finding.rule, finding.place(),
                                     finding.message, finding.fix),
                         linted.file);
        for (const std::string& text : linted.verdict.notes) notes.add(text, linted.file);
        for (const std::string& text : linted.verdict.errors)
            if (++errors <= most_errors) print_error(text);
        unjudged += linted.verdict.errors.empty() ? 0 : 1;
        faulty += linted.verdict.findings.empty() ? 0 : 1;
        judged += linted.is_judged ? 1 : 0;
    }
    if (errors > most_errors)
        print_error(fmt::format("and {} more; --json lists them all", grouped(errors - most_errors)));
    for (const auto& [text, files] : notes.groups)
        note(fmt::format("{}: {}", word_list(files, "and", 2), text));
    for (const auto& [text, files] : findings.groups) {
        context.say(text);
        for (const std::string& file : files) context.say("  asset: " + file);
        context.say("\n");
    }
    context.say(
        fmt::format("{}: {}{}", counted(judged, "material asset"),
                    faulty == 0 ? (unjudged == 0 ? "clean" : "no finding")
                                : fmt::format("{}, in {} of them",
                                              counted(std::ssize(findings.groups), "fault"), grouped(faulty)),
                    unjudged == 0 ? "" : fmt::format("; {} not read whole", counted(unjudged, "asset"))));
}

}  // namespace

void AssetRequest::take_from(std::vector<std::filesystem::path>& paths) {
    std::erase_if(paths, [&](const std::filesystem::path& path) {
        std::error_code error;
        const bool is_folder = std::filesystem::is_directory(path, error);
        if (!is_folder && unreal::is_asset_path(path)) {
            named.push_back(path);
            return true;
        }
        if (!is_folder && !has_extension(path, {".uproject", ".uplugin"})) return false;
        if (!is_folder && !std::filesystem::exists(path, error))
            throw InputError(fmt::format("{}: no such file", to_utf8(path)));
        const std::filesystem::path folder = is_folder                ? path
                                             : path.has_parent_path() ? path.parent_path()
                                                                      : ".";
        const std::vector<std::filesystem::path> files = unreal::asset_files(folder);
        if (files.empty() && !is_folder)
            throw InputError(fmt::format("{}: there is no .uasset beside it; its Content folder is missing",
                                         to_utf8(path)));
        for (const std::filesystem::path& file : files) found.push_back(file.lexically_normal());
        if (files.empty() || !is_folder) return !is_folder;
        return std::ranges::none_of(std::filesystem::directory_iterator(folder, error),
                                    [](const auto& entry) {
                                        return has_extension(entry.path(), {".toml", ".scmap"});
                                    });
    });
}

bool lint_assets(const AssetRequest& request, const Context& context, Json& findings, Json& assets) {
    const std::vector<LintedAsset> all = lint_all(request);
    if (all.empty()) {
        throw InputError(
            fmt::format("none of the {} is a material, or what one uses; give the project's Content folder",
                        counted(std::ssize(request.found), "asset")));
    }
    print_assets(all, context);
    for (const LintedAsset& linted : all) {
        const wiring::Verdict& verdict = linted.verdict;
        assets.push_back({{"file", to_utf8(linted.file)},
                          {"class", linted.class_name},
                          {"engine", linted.engine},
                          {"nodes", linted.nodes}});
        if (!verdict.errors.empty())
            assets.back()["error"] = fmt::format("{}", fmt::join(verdict.errors, "\n"));
        if (!verdict.notes.empty()) assets.back()["notes"] = verdict.notes;
        for (const wiring::Finding& finding : verdict.findings)
            findings.push_back(finding_json(linted, finding));
    }
    return std::ranges::all_of(all, [](const LintedAsset& linted) { return linted.verdict.errors.empty(); });
}

}  // namespace gt::cli
