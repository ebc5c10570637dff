#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "judge/race.hpp"
#include "judge/verdict.hpp"
#include "render/shader_survey.hpp"

/// What `bench` found, in each of its forms.
namespace gt {

struct BenchEntry {
    std::string name;
    std::string file;  // Empty for a built-in technique.
    std::vector<std::string> defines;
    std::optional<Timing> timing;    // None without a device.
    std::optional<ShaderCost> cost;  // None if no user's shader, or surface function of ours, draws.

    std::optional<int> slots;  // Of Direct3D bytecode.

    // Against the first entry.
    std::int64_t outside = 0;
    double flip = 0;
    Plane flip_by_pixel;

    Image picture;
    std::vector<std::string> over_limits;
    std::string doubt;  // Why the limits that were given say nothing of it; else empty.
};

struct BenchResult {
    std::string scene;
    std::string device;
    int rounds = 0;
    std::vector<BenchEntry> entries;
    std::vector<std::string> notes;
};

Verdict bench_verdict(const BenchResult& result);

std::string bench_text(const BenchResult& result);
std::string bench_markdown(const BenchResult& result);
std::string bench_json(const BenchResult& result);

/// index.html, which plots cost against picture error, and each entry's picture and heat maps.
void write_bench_page(const BenchResult& result, const std::filesystem::path& folder);

/// The heading row, then one for each entry.
std::vector<std::vector<std::string>> bench_rows(const BenchResult& result);

/// The notes, then each limit that an entry is over.
std::vector<std::string> bench_remarks(const BenchResult& result);

}  // namespace gt
