#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "judge/result.hpp"
#include "render/render.hpp"

/// A golden is a folder, named as its scene: picture.png, layers.exr, and the hashes in golden.toml.
/// The hash of the exact values decides; the two images show where a change lies. A scene with a user's
/// shader has a golden of format 2, which adds programs.json, so that the approved shader can be run again.
/// One whose frame has spare channels has format 3, which adds their hash.
namespace gt {

struct GoldenHashes {
    std::uint64_t values = 0;   // Rendered::exact_hash.
    std::uint64_t inputs = 0;   // scene_hash, or in format 2 hash_without_shaders.
    std::uint64_t picture = 0;  // Of the files' bytes.
    std::uint64_t layers = 0;
    std::optional<std::uint64_t> programs;
    std::optional<std::uint64_t> spare;  // Of the values of the spare channels, which `values` leaves out.
};

/// From the text of a golden.toml; `file` is the place named in errors.
GoldenHashes parse_golden(std::string_view toml, const std::string& file);

/// Empty if there is no golden. Throws InputError for one that is damaged.
std::optional<GoldenHashes> read_golden(const std::filesystem::path& golden);

/// A frame rounded as layers.exr stores it.
Image golden_layers(const Scene& scene, const Image& frame);

struct GoldenComparison {
    GoldenVerdict verdict;
    bool same_inputs = false;
    bool shader_unseen = false;  // A program has changed that draws no pixel, before or after.
    Image
        approved;   // The golden's layers, if the values differ; the exact ones if a shader has changed them.
    Image changed;  // In that case, RewriteComparison::changed.
};

/// `rendered` must hold its exact hash.
GoldenComparison compare_golden(const std::filesystem::path& golden, const Scene& scene,
                                const Rendered& rendered, bool simd = true);

/// Refuses a golden's place if it holds a file that is no golden's, or an input of the run.
void refuse_to_replace_others(const std::filesystem::path& golden);

/// It starts with that. Killed at any point, it leaves the old golden or the new one, whole.
void write_golden(const std::filesystem::path& golden, const Scene& scene, const Rendered& rendered);

}  // namespace gt
