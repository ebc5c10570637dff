#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/diagnose/diagnosis.hpp"
#include "explain/diagnose/pixel_story.hpp"
#include "image/image.hpp"

namespace gt {

enum class EntryStatus { fail, error, inconclusive, pass };

struct LabelledText {
    std::string label;
    std::string text;
};

struct LabelledImage {
    std::string label;  // "Golden", "Reference", "Capture", or a file's name.
    const Image* image = nullptr;
};

/// What a page sets side by side. Any may be null; the caller keeps them alive. Layers match by name.
struct ComparedImages {
    LabelledImage expected;
    LabelledImage actual;
    const Image* outside = nullptr;    // A channel a judged layer, named as it: above 0 where a pixel fails.
    const Image* heat_maps = nullptr;  // Such as FLIP's error: each channel is a layer, from 0 to 1.
    const Image* undecided = nullptr;  // Like `outside`: where the bounds are too wide to say.
    const Bounds* bounds = nullptr;
};

struct GoldenImages {
    ComparedImages images;
    std::string first_layer;
    std::vector<Pixel> worst_pixels;
};

/// Pixels of an entry's image that lead to another entry.
struct EntryLink {
    std::string label, entry;
    std::vector<std::uint32_t> runs;  // Lengths along the rows: outside, inside, outside, ...
};

/// One scene, or one pair of images, of an HTML report. Only the name and the status are needed.
struct ReportEntry {
    std::string name;
    EntryStatus status = EntryStatus::pass;
    std::string status_label;         // In place of the status's own word: "added".
    std::string summary;              // One line: "1,912 pixels outside their bounds".
    std::vector<LabelledText> facts;  // Profile, device, undecided share, PSNR.
    std::vector<std::string> notes;
    std::vector<LabelledText> changes;  // What differs between two materials, effects or frames.
    std::string graph;                  // As PartsDiff's.

    ComparedImages images;
    std::optional<GoldenImages> golden;    // If the golden fails as well as the capture.
    std::vector<std::string> layer_names;  // Of a built-in terrain, for the weights in a trace.
    std::string first_layer;               // The one to open on: the first to differ.
    bool keep_pixels = false;              // Even if it passes.
    bool leads = false;                    // It sums the others up, and so is listed first.

    std::optional<Diagnosis> diagnosis;
    std::vector<Pixel> worst_pixels;     // Worst first.
    std::vector<PixelStory> traces;      // Of the first few of those.
    std::vector<LabelledText> commands;  // "Reproduce", "Approve": ready for a shell.
    std::vector<EntryLink> links;        // Of a frame: the draws that touched each pixel.
    std::string inspect_command;         // The page adds --pixel for the pixel picked.
};

}  // namespace gt
