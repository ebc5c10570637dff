#include "app/report/diff_json.hpp"

#include <algorithm>

#include "app/report/diff_text.hpp"
#include "core/json.hpp"
#include "image/transfer.hpp"

namespace gt {
namespace {

Json number_or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json diff_side_json(const DiffSide& side) {
    if (side.format.empty()) return {{"file", side.file}};
    return {{"file", side.file},
            {"format", side.format},
            {"size", {side.width, side.height}},
            {"transfer", transfer_name(side.transfer)}};
}

Json layer_diff_json(const LayerDiff& layer) {
    const ErrorSummary& errors = layer.errors;
    Json out{{"name", layer.name},
             {"differing", errors.differing},
             {"tolerance", layer.tolerance},
             {"max_error", errors.max},
             {"mean_error", errors.mean},
             {"rmse", errors.rmse},
             {"psnr", errors.psnr()},
             {"worst_pixel", {layer.worst_pixel.x, layer.worst_pixel.y}},
             {"nan", {layer.in_a.nan, layer.in_b.nan}},
             {"infinite", {layer.in_a.infinite, layer.in_b.infinite}},
             {"mistakes", Json::array()}};
    for (const Mistake& mistake : layer.explanation.mistakes) out["mistakes"].push_back(mistake.name);
    if (layer.degrees) out["degrees"] = {{"max", layer.degrees->max}, {"mean", layer.degrees->mean}};
    if (const auto& region = layer.worst_region) {
        out["worst_region"] = {{"corner", {region->corner.x, region->corner.y}},
                               {"size", {region->width, region->height}},
                               {"pixels", region->pixels}};
    }
    return out;
}

Json flip_json(const FlipDiff& flip) {
    const FlipSummary& summary = flip.summary;
    Json out{{"mean", summary.mean},
             {"weighted_quartiles", {summary.first_quartile, summary.median, summary.third_quartile}},
             {"max", summary.max},
             {"layer", flip.layer},
             {"pixels_per_degree", flip.options.pixels_per_degree},
             {"tone_mapper", tone_mapper_names.at(static_cast<std::size_t>(flip.options.tone_mapper))}};
    if (const auto& exposures = flip.exposures) {
        out["exposures"] = {
            {"start", exposures->start}, {"stop", exposures->stop}, {"count", exposures->count}};
    }
    return out;
}

Json pair_json(const PairDiff& pair) {
    Json out{{"name", pair.name},
             {"verdict", pair.passes() ? "pass" : "fail"},
             {"error", !pair.error.empty()},
             {"summary", diff_summary(pair)},
             {"max_error", number_or_null(pair.max_error())},
             {"a", diff_side_json(pair.a)},
             {"b", diff_side_json(pair.b)},
             {"mismatches", pair.mismatches},
             {"layers", Json::array()},
             {"notes", pair.notes}};
    for (const LayerDiff& layer : pair.layers) out["layers"].push_back(layer_diff_json(layer));
    if (pair.flip) out["flip"] = flip_json(*pair.flip);
    return out;
}

}  // namespace

std::string diff_json(const std::vector<PairDiff>& pairs, const std::vector<std::string>& left_out) {
    std::optional<double> max_error;
    const FlipDiff* worst_flip = nullptr;
    Json listed = Json::array();
    for (const PairDiff& pair : pairs) {
        max_error = std::max(max_error, pair.max_error());
        if (pair.flip && (worst_flip == nullptr || pair.flip->summary.mean > worst_flip->summary.mean))
            worst_flip = &*pair.flip;
        listed.push_back(pair_json(pair));
    }
    Json out{{"format", 1},
             {"verdict", std::ranges::all_of(pairs, &PairDiff::passes) ? "pass" : "fail"},
             {"max_error", number_or_null(max_error)}};
    if (worst_flip != nullptr) out["flip"] = flip_json(*worst_flip);
    out["pairs"] = std::move(listed);
    out["left_out"] = left_out;
    return json_text(out);
}

}  // namespace gt
