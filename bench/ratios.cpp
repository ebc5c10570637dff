#include "ratios.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"

namespace gt::bench {
namespace {

struct Target {
    std::string_view work;
    std::string_view numerator, denominator;
    double limit;
    bool at_least = false;
};

constexpr auto targets = std::to_array<Target>({
    {"The whole `check` of terrain400t, against OpenGL", "Process/check_terrain400t", "Shader/opengl/terrain",
     8},
    {"The same of canyon", "Process/check_canyon", "Shader/opengl/canyon", 8},
    {"A user's Terrain400T, against OpenGL", "Shader/reference/terrain", "Shader/opengl/terrain", 1.25},
    {"Its bounds, against OpenGL", "Shader/bounds/terrain", "Shader/opengl/terrain", 14},
    {"Terrain frame, against OpenGL", "Frame/reference/terrain", "Frame/opengl/terrain", 0.33},
    {"With all eight layers at every pixel", "Frame/reference/all_layers", "Frame/opengl/all_layers", 1.25},
    {"Cliffs frame with page writes, against OpenGL", "Frame/reference/cliffs", "Frame/opengl/cliffs", 0.33},
    {"Terrain bounds, against the plain frame", "Frame/bounds/terrain", "Frame/reference/terrain", 2.2},
    {"Cliffs bounds, against the plain frame", "Frame/bounds/cliffs", "Frame/reference/cliffs", 5},
    {"Height splat, scalar against SIMD", "Kernel/height_splat/scalar", "Kernel/height_splat/simd", 3, true},
    {"One thread against two", "Frame/one_thread/terrain", "Frame/reference/terrain", 1.8, true},
    {"`diff --flip` of PNGs, against ImageMagick", "Process/diff_flip_png", "Process/imagemagick_png", 1.25},
    {"`diff` of EXRs, against ImageMagick", "Process/diff_exr", "Process/imagemagick_exr", 0.6},
    {"Ten times the pixels", "Scaling/pixels/10", "Scaling/pixels/1", 11},
    {"Ten times a shader's pixels, with bounds", "Scaling/shader_pixels/10", "Scaling/shader_pixels/1", 11},
    {"Ten times a shader's length, with bounds", "Scaling/shader_length/10", "Scaling/shader_length/1", 11},
    {"Ten times the triangles", "Scaling/triangles/10", "Scaling/triangles/1", 11},
    {"Ten times the meshes", "Scaling/meshes/10", "Scaling/meshes/1", 11},
    {"Ten times the scenes", "Scaling/scenes/10", "Scaling/scenes/1", 11},
});

/// Milliseconds by case: the median, if it was repeated.
using Times = std::map<std::string, double, std::less<>>;

Times read_times(const std::filesystem::path& file) {
    const std::map<std::string, double> in_ms{{"ns", 1e-6}, {"us", 1e-3}, {"ms", 1}, {"s", 1e3}};
    Times times;
    try {
        const nlohmann::json saved = nlohmann::json::parse(read_text(file));
        for (const nlohmann::json& run : saved.at("benchmarks")) {
            if (run.value("error_occurred", false) || run.value("aggregate_name", "median") != "median")
                continue;
            const auto name = run.at("run_name").get<std::string>();
            times[name.substr(0, name.find("/real_time"))] =
                run.at("real_time").get<double>() * in_ms.at(run.at("time_unit").get<std::string>());
        }
    } catch (const nlohmann::json::exception& error) {
        throw InputError(
            fmt::format("{}: not a run saved by --benchmark_out: {}", to_utf8(file), error.what()));
    }
    return times;
}

bool has(const Times& times, const Target& target) {
    return times.contains(target.numerator) && times.contains(target.denominator);
}

double ratio(const Times& times, const Target& target) {
    return times.find(target.numerator)->second / times.find(target.denominator)->second;
}

}  // namespace

void print_ratios(const std::filesystem::path& run, const std::filesystem::path& earlier) {
    const Times now = read_times(run);
    const Times before = earlier.empty() ? Times{} : read_times(earlier);
    fmt::print("| Work | Times, ms | Ratio | Target |{}\n| --- | --- | --: | --- |{}\n",
               earlier.empty() ? "" : " Earlier |", earlier.empty() ? "" : " --: |");
    for (const Target& target : targets) {
        if (!has(now, target)) continue;
        const double value = ratio(now, target);
        const bool met = target.at_least ? value >= target.limit : value <= target.limit;
        fmt::print("| {} | {:.4g} / {:.4g} | {:.2f} | at {} {}{} |", target.work,
                   now.find(target.numerator)->second, now.find(target.denominator)->second, value,
                   target.at_least ? "least" : "most", target.limit, met ? "" : ", MISSED");
        if (!earlier.empty())
            fmt::print(" {} |", has(before, target) ? fmt::format("{:.2f}", ratio(before, target)) : "");
        fmt::print("\n");
    }
    if (earlier.empty()) return;
    fmt::print("\n| Case | Now, ms | Earlier, ms | Change |\n| --- | --: | --: | --: |\n");
    for (const auto& [name, time] : now) {
        if (const auto old = before.find(name); old != before.end()) {
            fmt::print("| {} | {:.4g} | {:.4g} | {:+.0f} % |\n", name, time, old->second,
                       100 * (time / old->second - 1));
        }
    }
}

}  // namespace gt::bench
