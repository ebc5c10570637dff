#include "app/report/html_entry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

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

Json pixels_json(const std::vector<Pixel>& pixels) {
    Json list = Json::array();
    for (const Pixel pixel : pixels) list.push_back({{"x", pixel.x}, {"y", pixel.y}});
    return list;
}

/// Everything but the images.
Json details_json(const ReportEntry& entry) {
    Json json{{"layer", entry.first_layer},          {"notes", entry.notes},
              {"facts", labelled_json(entry.facts)}, {"commands", labelled_json(entry.commands)},
              {"layerNames", entry.layer_names},     {"inspect", entry.inspect_command}};
    json["changes"] = labelled_json(entry.changes);
    if (!entry.graph.empty()) json["graph"] = Json::parse(entry.graph);
    for (const auto& [label, name, runs] : entry.links)
        json["links"].push_back({{"label", label}, {"entry", name}, {"runs", runs}});
    json["worst"] = pixels_json(entry.worst_pixels);
    for (const PixelStory& story : entry.traces) json["traces"].push_back(Json::parse(story_json(story)));
    if (entry.diagnosis) json["diagnosis"] = diagnosis_for_page(*entry.diagnosis);
    return json;
}

bool of_one_size(const Image* a, const Image* b) {
    return a == nullptr || b == nullptr || (a->width == b->width && a->height == b->height);
}

/// Writes one pair of images, in files whose names start with `stem`, and describes it.
class PairWriter {
public:
    PairWriter(std::filesystem::path folder, std::string stem, ComparedImages images, std::string first_layer)
        : folder_(std::move(folder)),
          stem_(std::move(stem)),
          images_(std::move(images)),
          first_layer_(std::move(first_layer)) {}

    /// Adds `frames` to `details`, or `previews` if the sizes differ or the budget is spent.
    void write(Json& details, const PixelBudget& budget, std::uintmax_t& pixel_bytes) const {
        if (!of_one_size(images_.expected.image, images_.actual.image)) {
            details["previews"] = write_previews();
            return;
        }
        const std::vector<std::string> names = shown_layers(images_);
        const Json layers = write_layers(names, budget, pixel_bytes);
        if (layers.empty()) {
            details["previews"] = write_previews();
        } else {
            details["frames"] = frames_json(images_, layers);
        }
        if (layers.size() < names.size()) {
            details["notes"].push_back(
                fmt::format("To keep the report small, it holds {} of this entry's {} layers. "
                            "Run the entry alone with --report for more.",
                            layers.size(), names.size()));
        }
    }

private:
    /// Those that the budget allows. The first to differ has the first claim.
    Json write_layers(const std::vector<std::string>& names, const PixelBudget& budget,
                      std::uintmax_t& pixel_bytes) const {
        int planes = 0;
        const PlaneNamer write_plane = [&](std::string_view /*role*/, const Channel& channel) {
            const PackedPlane packed = pack_plane(channel);
            std::string file = fmt::format("{}plane{}.js", stem_, planes++);
            write_text(folder_ / file, fmt::format("deliver({{\"codes\":{},\"bytes\":\"{}\"}});\n",
                                                   packed.codes, packed.text));
            pixel_bytes += packed.text.size();
            return file;
        };

        Json layers = Json::array();
        if (names.empty() || pixel_bytes >= budget.first_layer) return layers;
        const std::string& first = std::ranges::count(names, first_layer_) > 0 ? first_layer_ : names[0];
        const Json first_layer = layer_json(images_, first, write_plane);
        for (const std::string& name : names) {
            if (name == first) {
                layers.push_back(first_layer);
            } else if (pixel_bytes < budget.every_layer) {
                layers.push_back(layer_json(images_, name, write_plane));
            }
        }
        return layers;
    }

    /// Each image, in the first layer to differ.
    Json write_previews() const {
        Json previews = Json::array();
        for (const auto& [label, image] : {images_.expected, images_.actual}) {
            if (image == nullptr) continue;
            const bool has_layer = !find_layer(*image, first_layer_).channels.empty();
            const std::string file = fmt::format("{}preview{}.jpg", stem_, previews.size());
            write_file(folder_ / file, encode_preview(has_layer ? layer_picture(*image, first_layer_)
                                                                : frame_picture(*image)));
            previews.push_back(
                {{"file", file}, {"label", fmt::format("{}, {} × {}", label, image->width, image->height)}});
        }
        return previews;
    }

    std::filesystem::path folder_;
    std::string stem_;
    ComparedImages images_;
    std::string first_layer_;
};

}  // namespace

std::string script_call(std::string_view function, const Json& data) {
    return fmt::format("{}({});\n", function, data.dump(-1, ' ', true, Json::error_handler_t::replace));
}

Json write_entry(const std::filesystem::path& folder, const ReportEntry& entry, const PixelBudget& budget,
                 std::uintmax_t& pixel_bytes) {
    Json row{{"name", entry.name}, {"status", status_word(entry.status)}, {"summary", entry.summary}};
    if (!entry.status_label.empty()) row["label"] = entry.status_label;
    if (entry.leads) row["leads"] = true;
    Json details = details_json(entry);
    if (entry.diagnosis) row["causes"] = details["diagnosis"]["named"];

    const ComparedImages& images = entry.images;
    const LabelledImage& cover = images.actual.image != nullptr ? images.actual : images.expected;
    if (cover.image != nullptr) {
        const std::string file = "preview.jpg";
        write_file(folder / file, encode_preview(frame_picture(*cover.image)));
        row["preview"] = file;

        if (entry.status == EntryStatus::pass && !entry.keep_pixels) {
            const std::string label = cover.label + ". A passing entry keeps only this preview.";
            details["previews"].push_back({{"file", file}, {"label", label}});
        } else {
            PairWriter(folder, "", images, entry.first_layer).write(details, budget, pixel_bytes);
        }
    }
    if (const auto& golden = entry.golden) {
        details["golden"] = {{"layer", golden->first_layer}, {"worst", pixels_json(golden->worst_pixels)}};
        PairWriter(folder, "golden-", golden->images, golden->first_layer)
            .write(details["golden"], budget, pixel_bytes);
    }
    write_text(folder / "entry.js", script_call("deliver", details));
    return row;
}

}  // namespace gt
