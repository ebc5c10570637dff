#include <fmt/core.h>

#include <cstdio>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"
#include "trials.hpp"

namespace {

constexpr const char* usage = R"(usage: groundtruth_shader_trials random FIRST_SEED COUNT [PROFILE]
       groundtruth_shader_trials reduce SEED DIR [PROFILE]
       groundtruth_shader_trials mutants COUNT SCENE...)";

bool run(const std::vector<std::string>& words) {
    const bool mutants = words.size() >= 3 && words[0] == "mutants";
    if (!mutants && (words.size() < 3 || words.size() > 4 || (words[0] != "random" && words[0] != "reduce")))
        throw gt::InputError(usage);
    const auto number = static_cast<unsigned>(std::stoul(words[1]));

    gt::trials::Device device;
    if (!mutants && words.size() == 4) device.profile = gt::load_profile(words[3]);
    fmt::print("{}, profile {}\n", device.gpu.name(), device.profile.name);
    if (words[0] == "random")
        return try_random_programs(device, number, static_cast<unsigned>(std::stoul(words[2])));
    std::vector<std::filesystem::path> paths;
    for (std::size_t i = 2; i < words.size(); ++i) paths.push_back(gt::path_from_utf8(words[i]));
    if (mutants) return gt::trials::try_mutants(number, paths);
    write_reduced(device, number, paths[0]);
    return true;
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
