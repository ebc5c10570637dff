#include "app/report/shards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/report/result_json.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/text.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

/// A file that was itself merged stands for all the shards that it does not list as missing.
std::vector<int> shards_held(const SuiteResult& result) {
    if (result.missing_shards.empty()) return {result.shard.index};
    const std::set<int> missing(result.missing_shards.begin(), result.missing_shards.end());
    std::vector<int> held;
    for (int index = 1; index <= result.shard.count; ++index) {
        if (!missing.contains(index)) held.push_back(index);
    }
    return held;
}

void add_new_names(std::vector<std::string>& names, const std::vector<std::string>& more) {
    std::set<std::string> all(names.begin(), names.end());
    all.insert(more.begin(), more.end());
    names.assign(all.begin(), all.end());
}

}  // namespace

std::vector<fs::path> find_results(const std::vector<fs::path>& paths) {
    std::vector<fs::path> files;
    for (const fs::path& path : paths) {
        if (!fs::is_directory(path)) {
            files.push_back(path);
            continue;
        }
        const std::size_t before = files.size();
        for (const fs::path& entry :
             fs::exists(path / result_file_name) ? std::vector{path} : folder_entries(path)) {
            if (fs::exists(entry / result_file_name)) {
                files.push_back(entry / result_file_name);
            } else if (extension_of(entry) == ".json") {
                files.push_back(entry);
            }
        }
        if (files.size() == before) {
            throw InputError(fmt::format("{}: no result here; 'check --report' and 'check --json' write them",
                                         to_utf8(path)));
        }
    }
    return files;
}

SuiteResult read_result(const fs::path& file) {
    const Bytes bytes = read_file(file);  // A large suite's result outgrows the limit on text.
    return parse_result({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, to_utf8(file));
}

SuiteResult merge_results(const std::vector<fs::path>& files) {
    SuiteResult merged;
    std::map<int, fs::path> given;
    for (const fs::path& file : files) {
        SuiteResult part = read_result(file);
        if (given.empty()) {
            merged.suite = part.suite;
            merged.shard.count = part.shard.count;
        } else if (part.suite != merged.suite || part.shard.count != merged.shard.count) {
            throw InputError(fmt::format(
                "{} and {} are not shards of one run: they differ in {}", to_utf8(files[0]), to_utf8(file),
                part.suite != merged.suite ? "their scenes" : "the number of shards"));
        }
        if (merged.asked.empty()) merged.asked = part.asked;
        if (!part.asked.empty() && part.asked != merged.asked) {
            throw InputError(fmt::format(
                "{} and {} asked different questions: '{}' and '{}'; run every shard with the same options",
                to_utf8(files[0]), to_utf8(file), fmt::join(merged.asked, " "), fmt::join(part.asked, " ")));
        }
        for (const int index : shards_held(part)) {
            if (given.try_emplace(index, file).second) continue;
            throw InputError(fmt::format("{} and {} both hold shard {}/{}; give each shard once",
                                         to_utf8(given[index]), to_utf8(file), index, part.shard.count));
        }
        std::ranges::move(part.scenes, std::back_inserter(merged.scenes));
        std::ranges::move(part.not_judged, std::back_inserter(merged.not_judged));
        add_new_names(merged.stray_goldens, part.stray_goldens);
        add_new_names(merged.stray_captures, part.stray_captures);
    }
    std::ranges::sort(merged.scenes, {}, [](const SceneResult& scene) {
        return std::pair(scene.draws, lower_case(scene.name));
    });
    std::ranges::sort(merged.not_judged, {}, &NotJudged::draw);
    for (int index = 1; index <= merged.shard.count; ++index) {
        if (!given.contains(index)) merged.missing_shards.push_back(index);
    }
    if (merged.missing_shards.empty()) merged.shard = {};
    return merged;
}

}  // namespace gt
