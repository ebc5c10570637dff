#include "app/cli/check_request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/shell.hpp"

namespace gt::cli {
namespace {

using Words = std::vector<std::string>;

/// Where the suggested `capture` command saves what check --shader only held in memory.
constexpr const char* shader_captures = "shader-captures";

void add_option(Words& words, const char* name, const std::filesystem::path& value) {
    if (!value.empty()) words.insert(words.end(), {name, to_utf8(value)});
}

std::string capture_line(const Context& context, const CheckRequest& request, const SceneResult& result) {
    Words words{"capture", result.file, "--out", shader_captures};
    for (const std::filesystem::path& shader : request.shaders) add_option(words, "--shader", shader);
    return context.command_line(words);
}

/// A line that runs by itself: if no capture is on disk, it makes one first.
std::string about_capture(const Context& context, const char* command, const CheckRequest& request,
                          const SceneResult& result, const std::filesystem::path& capture) {
    Words words{command, result.file};
    if (!result.capture) return context.command_line(words);
    const std::string saved =
        fmt::format("{}/{}.exr", shader_captures, to_utf8(path_from_utf8(result.file).stem()));
    add_option(words, "--capture", capture.empty() ? path_from_utf8(saved) : capture);
    if (request.shaders.size() == 1 && std::string_view(command) == "diagnose")
        add_option(words, "--shader", request.shaders[0]);
    add_option(words, "--layers", request.layer_table);
    add_option(words, "--profile", path_from_utf8(request.profile));
    return (capture.empty() ? capture_line(context, request, result) + shell_then() : "") +
           context.command_line(words);
}

Words reproduction(const CheckRequest& request, const SceneResult& result,
                   const std::filesystem::path& capture) {
    Words words{"check", result.file};
    add_option(words, "--golden", request.golden);
    add_option(words, "--captures", capture.empty() ? request.captures : capture);
    for (const std::filesystem::path& shader : request.shaders) add_option(words, "--shader", shader);
    add_option(words, "--layers", request.layer_table);
    add_option(words, "--profile", path_from_utf8(request.profile));
    if (request.max_undecided != CheckRequest().max_undecided) {
        words.insert(words.end(), {"--max-undecided", fmt::format("{}", request.max_undecided)});
    }
    return words;
}

std::string shader_identity(const std::filesystem::path& file) {
    try {
        std::string text = read_text(file);
        std::erase(text, '\r');
        ContentHash hash;
        hash.add_text(text);
        return hash_text(hash.value());
    } catch (const InputError&) {
        return "unreadable";  // Each scene's result gives the cause.
    }
}

}  // namespace

Words question_of(const Context& context, const CheckRequest& request) {
    Words asked;
    if (!request.golden.empty()) asked.emplace_back("--golden");
    if (!request.captures.empty()) asked.emplace_back("--captures");
    for (const std::filesystem::path& file : request.shaders)
        asked.push_back("--shader " + shader_identity(file));
    for (const std::string& text : context.overrides) asked.push_back("--set " + text);
    if (request.max_undecided != CheckRequest().max_undecided)
        asked.push_back(fmt::format("--max-undecided {}", request.max_undecided));
    std::ranges::sort(asked);
    return asked;
}

std::string inspect_line(const Context& context, const CheckRequest& request, const SceneResult& result,
                         const std::filesystem::path& capture) {
    return about_capture(context, "inspect", request, result, capture);
}

std::vector<NextStep> next_steps(const Context& context, const CheckRequest& request,
                                 const SceneResult& result, const std::filesystem::path& capture) {
    std::vector<NextStep> steps;
    if (result.verdict == Verdict::pass) return steps;
    steps.push_back({"Reproduce", context.command_line(reproduction(request, result, capture))});
    if (result.golden && result.golden->shader) {
        const Pixel pixel = result.golden->shader->pixel;
        steps.push_back({"Inspect", context.command_line({"inspect", result.file, "--pixel",
                                                          fmt::format("{},{}", pixel.x, pixel.y)})});
    }
    if (result.golden && !result.golden->passes()) {
        steps.push_back(
            {"Approve", context.command_line({"approve", result.file, "--golden", to_utf8(request.golden)})});
    }
    if (!result.capture || result.capture->worst.empty()) return steps;
    if (capture.empty()) steps.push_back({"Capture", capture_line(context, request, result)});
    const Pixel worst = result.capture->worst.front().pixel;
    steps.push_back(
        {"Inspect",
         fmt::format("{} --pixel {},{}", inspect_line(context, request, result, capture), worst.x, worst.y)});
    steps.push_back({"Diagnose", about_capture(context, "diagnose", request, result, capture)});
    return steps;
}

}  // namespace gt::cli
