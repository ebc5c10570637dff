#include "judge/suite_files.hpp"

#include <fmt/core.h>

#include <set>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "exchange/capture/capture.hpp"
#include "exchange/capture/capture_files.hpp"

namespace gt {
namespace {

std::string passed_over_note(const ListedCapture& listed) {
    const auto more = std::ssize(listed.passed_over) - 1;
    return fmt::format("{} is judged, and not {}{}", to_utf8(listed.path.filename()),
                       to_utf8(listed.passed_over.front().filename()),
                       more > 0 ? " or " + counted(more, "other") + " of that name" : "");
}

}  // namespace

SuiteCaptures match_captures(const std::filesystem::path& path, const std::vector<SceneFile>& scenes) {
    if (!std::filesystem::exists(path)) {
        throw InputError(fmt::format("{}: no such capture or folder of captures", to_utf8(path)));
    }
    std::map<std::string, std::string> names;
    for (const SceneFile& scene : scenes) names[folded_name(scene.name)] = scene.name;

    SuiteCaptures captures;
    if (std::filesystem::is_directory(path)) {
        for (const auto& [name, listed] : list_captures(path)) {
            const std::filesystem::path& capture = listed.path;
            const auto scene = names.find(folded_name(name));
            if (scene == names.end()) {
                captures.strays.push_back(to_utf8(capture.filename()));
            } else if (const auto [first, is_new] = captures.by_scene.try_emplace(scene->second, capture);
                       !is_new) {
                throw InputError(fmt::format("{} and {} are both captures of '{}'; remove one",
                                             to_utf8(first->second), to_utf8(capture), scene->second));
            } else if (!listed.passed_over.empty()) {
                captures.notes[scene->second] = passed_over_note(listed);
            }
        }
    }
    // A scene may be called "normal" or "depth"; beside other layers, a file of that name is a layer.
    const bool all_named = !captures.by_scene.empty() && captures.strays.empty();
    if (all_named || !is_one_capture(path)) return captures;
    if (scenes.size() == 1) return {.by_scene = {{scenes[0].name, path}}};
    if (!captures.by_scene.empty()) return captures;
    throw InputError(
        fmt::format("{}: one capture for {} scenes; give a folder with a NAME.exr or a folder NAME for each",
                    to_utf8(path), scenes.size()));
}

std::vector<std::string> stray_goldens(const std::filesystem::path& folder,
                                       const std::vector<SceneFile>& scenes) {
    if (!std::filesystem::exists(folder)) return {};
    std::set<std::string> names;
    for (const SceneFile& scene : scenes) names.insert(scene.name);
    std::vector<std::string> strays;
    for (const std::filesystem::path& entry : folder_entries(folder)) {
        const std::string name = to_utf8(entry.filename());
        if (std::filesystem::is_directory(entry) && !names.contains(name)) strays.push_back(name);
    }
    return strays;
}

std::string suite_hash(const std::vector<SceneFile>& scenes) {
    ContentHash hash;
    for (const SceneFile& scene : scenes) hash.add_text(scene.name);
    return hash_text(hash.value());
}

}  // namespace gt
