#include "app/report/html_entry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/report/frames_json.hpp"
#include "app/report/page_json.hpp"
#include "app/report/plane_packing.hpp"
#include "app/report/preview.hpp"
#include "core/files.hpp"
#include "image/picture.hpp"

namespace gt {
namespace {

std::string_view status_word(EntryStatus status) {
    constexpr std::array<std::string_view, 4> words{"fail", "error", "inconclusive", "pass"};
    return words.at(static_cast<std::size_t>(status));
}

Json labelled_json(const std::vector<LabelledText>& items) {
    Json list = Json::array();
    for (const auto& [label, text] : items) list.push_back({{"label", label}, {"text", text}});
    return list;
}

/// Everything but the images.
Json details_json(const ReportEntry& entry) {
    Json json{{"layer", entry.first_layer},          {"notes", entry.notes},
              {"facts", labelled_json(entry.facts)}, {"commands", labelled_json(entry.commands)},
              {"layerNames", entry.layer_names},     {"inspect", entry.inspect_command}};
    json["changes"] = labelled_json(entry.changes);
    for (const Pixel pixel : entry.worst_pixels) json["worst"].push_back({{"x", pixel.x}, {"y", pixel.y}});
    for (const PixelStory& story : entry.traces) json["traces"].push_back(Json::parse(story_json(story)));
    if (entry.diagnosis) json["diagnosis"] = diagnosis_for_page(*entry.diagnosis);
    return json;
}

bool of_one_size(const Image* a, const Image* b) {
    return a == nullptr || b == nullptr || (a->width == b->width && a->height == b->height);
}

/// Writes the layers that the budget allows, and describes them. The first to differ has the first claim.
Json write_layers(const std::filesystem::path& folder, const ReportEntry& entry,
                  const std::vector<std::string>& names, const PixelBudget& budget,
                  std::uintmax_t& pixel_bytes) {
    int planes = 0;
    const PlaneNamer write_plane = [&](std::string_view /*role*/, const Channel& channel) {
        const PackedPlane packed = pack_plane(channel);
        std::string file = fmt::format("plane{}.js", planes++);
        write_text(folder / file,
                   fmt::format("deliver({{\"codes\":{},\"bytes\":\"{}\"}});\n", packed.codes, packed.text));
        pixel_bytes += packed.text.size();
        return file;
    };

    Json layers = Json::array();
    if (names.empty() || pixel_bytes >= budget.first_layer) return layers;
    const std::string& first =
        std::ranges::count(names, entry.first_layer) > 0 ? entry.first_layer : names[0];
    const Json first_layer = layer_json(entry.images, first, write_plane);
    for (const std::string& name : names) {
        if (name == first) {
            layers.push_back(first_layer);
        } else if (pixel_bytes < budget.every_layer) {
            layers.push_back(layer_json(entry.images, name, write_plane));
        }
    }
    return layers;
}

/// Each image in the entry's first layer to differ, as the files STEM0.jpg, STEM1.jpg, ...
Json write_previews(const std::filesystem::path& folder, const ReportEntry& entry, std::string_view stem,
                    const std::vector<LabelledImage>& images) {
    Json previews = Json::array();
    for (const auto& [label, image] : images) {
        if (image == nullptr) continue;
        const bool has_layer = !find_layer(*image, entry.first_layer).channels.empty();
        const std::string file = fmt::format("{}{}.jpg", stem, previews.size());
        write_file(folder / file, encode_preview(has_layer ? layer_picture(*image, entry.first_layer)
                                                           : frame_picture(*image)));
        previews.push_back(
            {{"file", file}, {"label", fmt::format("{}, {} × {}", label, image->width, image->height)}});
    }
    return previews;
}

}  // namespace

std::string script_call(std::string_view function, const Json& data) {
    return fmt::format("{}({});\n", function, data.dump(-1, ' ', true, Json::error_handler_t::replace));
}

Json write_entry(const std::filesystem::path& folder, const ReportEntry& entry, const PixelBudget& budget,
                 std::uintmax_t& pixel_bytes) {
    Json row{{"name", entry.name}, {"status", status_word(entry.status)}, {"summary", entry.summary}};
    if (!entry.status_label.empty()) row["label"] = entry.status_label;
    Json details = details_json(entry);
    if (entry.diagnosis) row["causes"] = details["diagnosis"]["named"];
    details["also"] = write_previews(folder, entry, "also", entry.also);

    const ComparedImages& images = entry.images;
    const LabelledImage& cover = images.actual.image != nullptr ? images.actual : images.expected;
    if (cover.image != nullptr) {
        const std::string file = "preview.jpg";
        write_file(folder / file, encode_preview(frame_picture(*cover.image)));
        row["preview"] = file;

        if (entry.status == EntryStatus::pass && !entry.keep_pixels) {
            const std::string label = cover.label + ". A passing entry keeps only this preview.";
            details["previews"].push_back({{"file", file}, {"label", label}});
        } else if (!of_one_size(images.expected.image, images.actual.image)) {
            details["previews"] = write_previews(folder, entry, "preview", {images.expected, images.actual});
        } else {
            const std::vector<std::string> names = shown_layers(images);
            const Json layers = write_layers(folder, entry, names, budget, pixel_bytes);
            if (layers.empty()) {
                details["previews"] =
                    write_previews(folder, entry, "preview", {images.expected, images.actual});
            } else {
                details["frames"] = frames_json(images, layers);
            }
            if (layers.size() < names.size()) {
                details["notes"].push_back(
                    fmt::format("To keep the report small, it holds {} of this entry's {} layers. "
                                "Run the entry alone with --report for more.",
                                layers.size(), names.size()));
            }
        }
    }
    write_text(folder / "entry.js", script_call("deliver", details));
    return row;
}

}  // namespace gt
