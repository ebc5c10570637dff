#include <fmt/core.h>

#include <algorithm>

#include "bench.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "load/load_scene.hpp"

namespace {

constexpr const char* usage = R"(usage: groundtruth_verdicts random SCENES FIRST_SEED COUNT [PROFILE]
       groundtruth_verdicts faults SCENES
       groundtruth_verdicts first-failures SCENES
KEY=VALUE anywhere overrides a key of every scene.)";

std::vector<gt::Scene> load_folder(const std::filesystem::path& folder, const gt::LoadOptions& options) {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".toml") files.push_back(entry.path());
    }
    if (files.empty()) throw gt::InputError(gt::to_utf8(folder) + ": no scene files");
    std::ranges::sort(files);
    std::vector<gt::Scene> scenes;
    scenes.reserve(files.size());
    for (const auto& file : files) scenes.push_back(gt::load_scene(file, options).scene);
    return scenes;
}

bool run(const std::vector<std::string>& arguments) {
    gt::LoadOptions options;
    std::vector<std::string> words;
    for (const std::string& word : arguments)
        (word.find('=') == std::string::npos ? words : options.overrides).push_back(word);
    const bool random = (words.size() == 4 || words.size() == 5) && words[0] == "random";
    if (!random && (words.size() != 2 || (words[0] != "faults" && words[0] != "first-failures")))
        throw gt::InputError(usage);

    gt::trials::Bench bench{.scenes = load_folder(gt::path_from_utf8(words[1]), options)};
    bench.profile = words.size() == 5 ? gt::load_profile(words[4]) : gt::profile_for_device(bench.gpu.name());
    fmt::print("{}, profile {}, {} scenes\n", bench.gpu.name(), bench.profile.name, bench.scenes.size());
    if (random) return try_random_views(bench, std::stoul(words[2]), std::stoul(words[3]));
    return words[0] == "faults" ? tabulate_faults(bench) : find_first_failures(bench);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run({argv + 1, argv + argc}) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return dynamic_cast<const gt::DeviceError*>(&error) != nullptr ? 3 : 2;
    }
}
