#include "app/report/page_json.hpp"

#include <fmt/core.h>

#include "judge/golden/scene_picture.hpp"
#include "scene/draw.hpp"
#include "scene/frame_layout.hpp"

namespace gt {

Json diagnosis_for_page(const Diagnosis& diagnosis) {
    Json json = Json::parse(diagnosis_json(diagnosis));
    json["lines"] = diagnosis_details(diagnosis);
    json["named"] = Json::array();
    for (const Cause& cause : diagnosis.causes) {
        if (cause.role != Cause::Role::runner_up) json["named"].push_back(cause.name);
    }
    return json;
}

std::vector<std::string> terrain_layer_names(const Scene& scene) {
    std::vector<std::string> names;
    for (std::size_t n = 0; n < kernel_layers(scene).size(); ++n) {
        if (scene.terrain.technique.family == Family::landscape) {
            names.push_back(fmt::format("layer {}", n));
        } else {
            names.push_back(n == 0 ? "Lower" : fmt::format("Stratum{}", n - 1));
        }
    }
    return names;
}

Bounds shown_bounds(const Scene& scene, const Tolerances& tolerances, const Image& capture, bool simd) {
    Bounds bounds = render_bounds(scene, tolerances, {.simd = simd, .weights = holds_weights(capture)});
    mark_display_curve(scene, bounds.low);
    mark_display_curve(scene, bounds.high);
    return bounds;
}

}  // namespace gt
