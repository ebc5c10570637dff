#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/cli/context.hpp"
#include "judge/judge.hpp"
#include "judge/result.hpp"

namespace gt::cli {

/// What `check` was asked to do with each scene. Absent paths are empty.
struct CheckRequest {
    std::filesystem::path golden;
    std::filesystem::path captures;
    std::vector<std::filesystem::path> shaders;
    std::filesystem::path layer_table;
    std::string profile;
    double max_undecided = JudgeOptions().max_undecided;
};

/// The options in which all shards of one run must agree. Paths are left out, and so is the profile, since
/// they may differ between machines; a shader is known by its text.
std::vector<std::string> question_of(const Context& context, const CheckRequest& request);

/// `inspect` for the scene, without a pixel. `capture` is the scene's own, or empty.
std::string inspect_line(const Context& context, const CheckRequest& request, const SceneResult& result,
                         const std::filesystem::path& capture);

/// What to run about a scene that did not pass.
std::vector<NextStep> next_steps(const Context& context, const CheckRequest& request,
                                 const SceneResult& result, const std::filesystem::path& capture);

}  // namespace gt::cli
