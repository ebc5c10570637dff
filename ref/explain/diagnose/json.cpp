#include "core/json.hpp"

#include <array>
#include <cmath>

#include "explain/diagnose/diagnosis.hpp"
#include "explain/diagnose/pixel_story.hpp"

namespace gt {
namespace {

/// JSON has no NaN or infinity, and a debugger must tell them apart.
Json numbers_json(const std::vector<double>& numbers) {
    Json list = Json::array();
    for (const double number : numbers) {
        if (std::isnan(number)) {
            list.push_back("nan");
        } else if (std::isinf(number)) {
            list.push_back(number > 0 ? "inf" : "-inf");
        } else {
            list.push_back(number);
        }
    }
    return list;
}

Json cause_json(const Cause& cause) {
    constexpr std::array roles{"found", "rival", "runner-up"};
    Json object{{"name", cause.name},
                {"explained", cause.explained},
                {"role", roles[static_cast<std::size_t>(cause.role)]},
                {"symptom", cause.symptom},
                {"fix", cause.fix},
                {"subjects", cause.subjects}};
    if (!cause.file.empty()) object.update({{"file", cause.file}, {"line", cause.line}});
    const auto value = [](const std::vector<double>& v) { return v.size() == 1 ? Json(v[0]) : Json(v); };
    for (const FittedValue& fitted : cause.fitted) {
        Json entry{
            {"key", fitted.key}, {"scene", value(fitted.in_scene)}, {"value", value(fitted.in_capture)}};
        entry["open_ended"] = fitted.open_ended;
        if (!fitted.mesh.empty()) entry["mesh"] = fitted.mesh;
        object["fitted"].push_back(entry);
    }
    return object;
}

Json layer_json(const LayerComparison& layer) {
    Json object{{"layer", layer.layer},
                {"channels", layer.channels},
                {"expected", numbers_json(layer.expected)},
                {"low", numbers_json(layer.low)},
                {"high", numbers_json(layer.high)}};
    if (!layer.captured.empty()) {
        object["captured"] = numbers_json(layer.captured);
        object["outside"] = layer.outside;
    }
    return object;
}

}  // namespace

std::string diagnosis_json(const Diagnosis& diagnosis) {
    Json object{{"format", 1},
                {"verdict", finding_name(diagnosis.finding)},
                {"answer", diagnosis.answer},
                {"causes", Json::array()}};
    for (const Cause& cause : diagnosis.causes) object["causes"].push_back(cause_json(cause));
    if (diagnosis.outside) object["outside"] = *diagnosis.outside;
    if (!diagnosis.deciding_capture.empty()) object["deciding_capture"] = diagnosis.deciding_capture;
    if (const auto& darkness = diagnosis.darkness) {
        object["darkness"] = {{"against", darkness->against},     {"brightness", darkness->brightness},
                              {"colour", darkness->colour},       {"normal", darkness->normal},
                              {"roughness", darkness->roughness}, {"occlusion", darkness->occlusion},
                              {"lighting", darkness->lighting}};
    }
    if (diagnosis.hint) object["hint"] = true;
    for (const Whereabouts& where : diagnosis.where) object["where"].push_back(where.text);
    object["evidence"] = diagnosis.evidence;
    object["warnings"] = diagnosis.warnings;
    object["assumptions"] = diagnosis.assumptions;
    return json_text(object);
}

std::string story_json(const PixelStory& story) {
    Json stages = Json::array();
    for (const TraceValue& value : story.trace) {
        if (stages.empty() || stages.back()["stage"] != value.stage) {
            stages.push_back({{"stage", value.stage}, {"values", Json::array()}});
        }
        Json entry{{"name", value.name}, {"value", numbers_json(value.values)}};
        if (!value.space.empty()) entry["space"] = value.space;
        if (!value.file.empty())
            entry.update({{"file", value.file}, {"line", value.line}, {"kind", value.kind}});
        if (!value.node.empty()) {
            entry.update({{"node", value.node.substr(value.node.rfind('/') + 1)},
                          {"path", value.node},
                          {"title", value.title}});
        }
        stages.back()["values"].push_back(entry);
    }
    Json object{{"format", 1},
                {"scene", story.scene},
                {"pixel", {story.pixel.x, story.pixel.y}},
                {"subject", story.subject},
                {"stages", stages}};
    for (const LayerComparison& layer : story.layers) object["layers"].push_back(layer_json(layer));
    if (!story.layers.empty()) {
        object["first_difference"] = story.first_difference.empty() ? Json() : Json(story.first_difference);
    }
    return json_text(object);
}

}  // namespace gt
