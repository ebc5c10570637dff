#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"

namespace gt {

/// In the order a report lists them.
enum class EntryStatus { fail, error, inconclusive, pass };

struct LabelledText {
    std::string label;
    std::string text;
};

/// An image that the caller keeps alive until the entry is added. Null if there is none.
struct LabelledImage {
    std::string label;  // "Golden", "Reference", "Capture", or a file's name.
    const Image* image = nullptr;
};

struct EntryDiagnosis {
    std::string verdict;             // Empty if no diagnosis was made.
    std::string answer;              // One sentence, with the fix.
    std::vector<std::string> lines;  // Evidence, runner-up, warnings.
};

/// One scene, or one pair of images, of an HTML report. Only the name and the status are needed.
struct ReportEntry {
    std::string name;
    EntryStatus status = EntryStatus::pass;
    std::string summary;              // One line: "1,912 pixels outside their bounds".
    std::vector<LabelledText> facts;  // Profile, device, undecided share, PSNR.
    std::vector<std::string> notes;

    /// Their layers are matched by name.
    LabelledImage expected;
    LabelledImage actual;
    std::string first_layer;  // The one to open on: the first to differ.

    /// A channel for each judged layer, named as the layer: above 0 where the pixel fails.
    const Image* outside = nullptr;

    /// Further images to offer as layers, such as FLIP's error: one channel each, shown as heat in [0, 1].
    const Image* heat_maps = nullptr;

    EntryDiagnosis diagnosis;
    std::vector<Pixel> worst_pixels;     // Worst first.
    std::vector<std::string> traces;     // For the first few of those, the JSON that `inspect` prints.
    std::vector<LabelledText> commands;  // "Reproduce", "Approve", "Inspect": ready for a shell.
};

}  // namespace gt
