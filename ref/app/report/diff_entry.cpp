#include "app/report/diff_entry.hpp"

#include <algorithm>

#include "app/report/diff_text.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/shell.hpp"
#include "image/read.hpp"

namespace gt {
namespace {

constexpr std::size_t listed_regions = 5;

/// Names the first layer to fail and its worst pixels, and returns the mask of every layer's.
Image mark_failures(ReportEntry& entry, const PairDiff& pair, const Image& errors) {
    Image outside{errors.width, errors.height};
    for (const LayerDiff& layer : pair.layers) {
        const Channel* error = errors.find(layer.name);
        if (error == nullptr || !layer.fails()) continue;
        std::ranges::transform(error->values, outside.add(layer.name).values.begin(),
                               [&](float value) { return value > layer.tolerance ? 1.0F : 0.0F; });
        if (!entry.first_layer.empty()) continue;
        entry.first_layer = layer.name;
        for (const Region& region : find_regions(error->values, errors.width, layer.tolerance,
                                                 RegionOrder::greatest_sum, listed_regions)) {
            entry.worst_pixels.push_back(region.worst);
        }
    }
    return outside;
}

/// Lines such as "lit: max 0.4" become facts under their first words.
LabelledText split_label(const std::string& line) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) return {"Note", line};
    return {line.substr(0, colon), line.substr(colon + 2)};
}

bool b_can_replace_a(const PairDiff& pair) {
    return pair.error.empty() && !pair.a.file.empty() && !pair.b.file.empty() &&
           path_from_utf8(pair.a.file).extension() == path_from_utf8(pair.b.file).extension();
}

/// For a pair that could not be compared. No channels if the file is absent, or unreadable as the entry says.
Image read_if_possible(const DiffSide& side) {
    try {
        return side.file.empty() ? Image{} : read_image(path_from_utf8(side.file));
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace

void add_diff_entry(HtmlReport& report, const PairDiff& pair, const DiffImages& images,
                    const DiffEntryOptions& options) {
    ReportEntry entry{.name = pair.name, .summary = diff_summary(pair), .keep_pixels = options.keep_pixels};
    for (const std::string& line : diff_lines(pair)) entry.facts.push_back(split_label(line));
    if (!pair.passes()) {
        entry.status = pair.error.empty() ? EntryStatus::fail : EntryStatus::error;
        entry.commands.push_back({"Reproduce", options.reproduce_command});
        if (b_can_replace_a(pair)) {
            entry.commands.push_back({"Approve B", shell_line({"cp", pair.b.file, pair.a.file})});
        }
    }
    const Image outside = mark_failures(entry, pair, images.errors);
    Image a;
    Image b;
    if (images.a.channels.empty()) {
        a = read_if_possible(pair.a);
        b = read_if_possible(pair.b);
        entry.images = {{"A", a.channels.empty() ? nullptr : &a}, {"B", b.channels.empty() ? nullptr : &b}};
    } else {
        entry.images = {{"A", &images.a}, {"B", &images.b}, &outside, &images.flip};
    }
    report.add(entry);
}

}  // namespace gt
