#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "judge/compare/errors.hpp"
#include "judge/compare/flip.hpp"
#include "judge/compare/mistakes.hpp"
#include "judge/compare/regions.hpp"

/// Any two image files, with no scene. docs/reference/commands.md gives the rules.
namespace gt {

struct DiffOptions {
    /// In the images' own units. Without it the comparison is exact, but for the rounding of an integer
    /// file that is set against a float one.
    std::optional<double> max_error;
    std::optional<Transfer> transfer_a, transfer_b;  // In place of the files' own.
    std::vector<std::string> layers;                 // If not empty, only these.
    std::optional<Image> ignore;                     // One channel; not 0 where pixels are left out.

    bool flip = false;
    bool simd = true;
    double pixels_per_degree = FlipOptions{}.pixels_per_degree;
    std::optional<ToneMapper> tone_mapper;  // By default ACES for two float images, and else none.
};

/// One of the two files.
struct DiffSide {
    std::string file;
    std::string format;  // Empty if the file was not read.
    int width = 0;
    int height = 0;
    Transfer transfer = Transfer::linear;
    std::string transfer_reason;
};

struct NotFiniteCount {
    std::int64_t nan = 0;
    std::int64_t infinite = 0;
};

struct LayerDiff {
    std::string name;
    double tolerance = 0;
    ErrorSummary errors;
    std::optional<ErrorSummary> degrees;  // For normals.
    NotFiniteCount in_a, in_b;            // Values, not pixels.
    Pixel worst_pixel;
    std::optional<Region> worst_region;  // The one with the greatest summed error, if any pixel fails.
    Explanation explanation;

    bool fails() const { return errors.differing > 0; }
};

struct FlipDiff {
    std::string layer;
    FlipOptions options;
    FlipSummary summary;
    std::optional<Exposures> exposures;
};

struct PairDiff {
    std::string name;
    DiffSide a, b;
    std::string error;                    // Why a file could not be read or compared.
    std::vector<std::string> mismatches;  // Of size or of channels, or a missing file. Each fails the pair.
    std::vector<LayerDiff> layers;
    std::optional<FlipDiff> flip;
    std::vector<std::string> notes;  // All that was left out, converted or assumed.

    bool passes() const;

    /// Over the finite values of every layer; none if nothing was compared.
    std::optional<double> max_error() const;
};

/// What was compared, for pictures. Empty if nothing was.
struct DiffImages {
    Image a, b;    // With the same channels, in the same units.
    Image errors;  // A channel for each of PairDiff::layers that is of the image's size, named as it.
    Image flip;    // One channel, "FLIP", if it was asked for.
};

/// Either file is empty if only the other folder has it.
struct FilePair {
    std::string name;
    std::filesystem::path a, b;
};

struct FilePairs {
    std::vector<FilePair> pairs;
    std::vector<std::string> left_out;  // Files of either folder that are not images.
};

/// Two files; a file and its namesake in a folder; or two folders' images, by path and failing that by
/// path without the extension. Throws InputError if there is nothing to compare.
FilePairs pair_files(const std::filesystem::path& a, const std::filesystem::path& b);

/// White, or where there is alpha opaque white, marks the pixels to leave out.
Image read_ignore_mask(const std::filesystem::path& path);

/// Bad input is a result here, in PairDiff::error, so that one unreadable file does not stop a folder.
PairDiff diff_files(const FilePair& files, const DiffOptions& options, DiffImages& images);

}  // namespace gt
