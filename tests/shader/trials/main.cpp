#include <fmt/core.h>

#include <cstdio>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"
#include "random_program.hpp"
#include "trials.hpp"

namespace {

using namespace gt::trials;

constexpr const char* usage = R"(usage: groundtruth_shader_trials random|reads FIRST_SEED COUNT [PROFILE]
       groundtruth_shader_trials write-random|write-reads FIRST_SEED COUNT DIR
       groundtruth_shader_trials reduce SEED DIR [PROFILE]
       groundtruth_shader_trials operations COUNT
       groundtruth_shader_trials mutants COUNT SCENE...)";

bool run(const std::vector<std::string>& words) {
    const auto is = [&](std::string_view command, std::size_t fewest, std::size_t most) {
        return words.size() >= fewest && words.size() <= most && words[0] == command;
    };
    const auto number = [&](std::size_t i) { return static_cast<unsigned>(std::stoul(words[i])); };
    const Generator generator = !words.empty() && words[0].ends_with("reads") ? random_read : random_program;
    if (is("operations", 2, 2)) return programs_use_every_operation(number(1));
    if (is("write-random", 4, 4) || is("write-reads", 4, 4)) {
        for (unsigned i = 0; i < number(2); ++i) generator(number(1) + i).write(gt::path_from_utf8(words[3]));
        return true;
    }
    const bool mutants = is("mutants", 3, words.size());
    if (!mutants && !is("random", 3, 4) && !is("reads", 3, 4) && !is("reduce", 3, 4))
        throw gt::InputError(usage);

    Device device;
    if (!mutants && words.size() == 4) device.profile = gt::load_profile(words[3]);
    fmt::print("{}, profile {}\n", device.gpu.name(), device.profile.name);
    if (words[0] == "random" || words[0] == "reads")
        return try_random_programs(device, generator, number(1), number(2));
    std::vector<std::filesystem::path> paths;
    for (std::size_t i = 2; i < words.size(); ++i) paths.push_back(gt::path_from_utf8(words[i]));
    if (mutants) return try_mutants(number(1), paths);
    write_reduced(device, number(1), paths[0]);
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
