#include "judge/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/output_guard.hpp"
#include "core/text.hpp"
#include "core/typo.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> scenes_in(const fs::path& folder) {
    const std::vector<fs::path> entries = folder_entries(folder);
    for (const std::string_view extension : {".toml", ".scmap"}) {
        std::vector<fs::path> files;
        for (const fs::path& entry : entries) {
            if (lower_case(to_utf8(entry.extension())) == extension) files.push_back(entry);
        }
        if (!files.empty()) return files;
    }
    throw InputError(
        fmt::format("{}: no .toml or .scmap file in this folder; name a file in it, or write a scene with "
                    "'groundtruth init'. Only 'groundtruth lint' takes a folder of Unreal assets",
                    to_utf8(folder)));
}

bool matches_wildcards(std::string_view name, std::string_view pattern) {
    // matched[i]: the pattern so far matches the name's first i bytes.
    std::vector<bool> matched(name.size() + 1);
    matched[0] = true;
    for (const char wanted : pattern) {
        std::vector<bool> next(name.size() + 1);
        next[0] = wanted == '*' && matched[0];
        for (std::size_t i = 1; i <= name.size(); ++i) {
            next[i] = wanted == '*' ? matched[i] || next[i - 1]
                                    : matched[i - 1] && (wanted == '?' || wanted == name[i - 1]);
        }
        matched = std::move(next);
    }
    return matched.back();
}

bool is_selected(const SceneFile& scene, const std::string& pattern) {
    const bool whole = pattern.find_first_of("*?") != std::string::npos;
    return matches_wildcards(lower_case(scene.name), lower_case(whole ? pattern : '*' + pattern + '*'));
}

}  // namespace

std::vector<SceneFile> find_scenes(const std::vector<fs::path>& paths) {
    std::map<std::string, SceneFile> by_name;
    for (const fs::path& path : paths) {
        std::error_code error;
        if (!fs::exists(path, error))
            throw InputError(
                fmt::format("{}: no such scene or folder; {}", to_utf8(path), absent_path_advice(path)));
        for (const fs::path& file : fs::is_directory(path) ? scenes_in(path) : std::vector{path}) {
            note_input(file);  // Also one that a filter or a shard leaves out.
            const std::string name = to_utf8(file.stem());
            if (name.starts_with('.')) {
                throw InputError(fmt::format("{}: a scene's name must not start with a dot", to_utf8(file)));
            }
            const auto [first, is_new] = by_name.try_emplace(lower_case(name), SceneFile{name, file});
            if (is_new || fs::equivalent(first->second.path, file, error)) continue;
            throw InputError(fmt::format(
                "{} and {} have the same name, '{}', and would share their output; rename one of them",
                to_utf8(first->second.path), to_utf8(file), name));
        }
    }
    std::vector<SceneFile> scenes;
    scenes.reserve(by_name.size());
    for (const auto& [key, scene] : by_name) scenes.push_back(scene);
    return scenes;
}

std::vector<SceneFile> filter_scenes(const std::vector<SceneFile>& scenes,
                                     const std::vector<std::string>& patterns) {
    for (const std::string& pattern : patterns) {
        if (std::ranges::none_of(scenes, [&](const SceneFile& s) { return is_selected(s, pattern); })) {
            throw InputError(fmt::format("the filter '{}' matches no scene's name", pattern));
        }
    }
    std::vector<SceneFile> chosen;
    for (const SceneFile& scene : scenes) {
        const auto selects = [&](const std::string& pattern) { return is_selected(scene, pattern); };
        if (patterns.empty() || std::ranges::any_of(patterns, selects)) chosen.push_back(scene);
    }
    return chosen;
}

Shard parse_shard(std::string_view text) {
    const auto whole_number = [](std::string_view digits) {
        int number = 0;
        const char* end = digits.data() + digits.size();
        return std::from_chars(digits.data(), end, number).ptr == end ? number : 0;
    };
    constexpr int most = 10'000;
    const std::size_t slash = text.find('/');
    if (slash != std::string_view::npos) {
        const Shard shard{whole_number(text.substr(0, slash)), whole_number(text.substr(slash + 1))};
        if (shard.index >= 1 && shard.index <= shard.count && shard.count <= most) return shard;
    }
    throw InputError(
        fmt::format("the shard is '{}'; it must be K/N, as in 2/4, with 1 <= K <= N <= {}", text, most));
}

std::vector<SceneFile> scenes_of_shard(const std::vector<SceneFile>& scenes, Shard shard) {
    std::vector<SceneFile> chosen;
    for (auto i = std::size_t(shard.index - 1); i < scenes.size(); i += std::size_t(shard.count)) {
        chosen.push_back(scenes[i]);
    }
    return chosen;
}

}  // namespace gt
