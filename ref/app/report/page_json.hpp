#pragma once

#include <string>
#include <vector>

#include "core/json.hpp"
#include "explain/diagnose/diagnosis.hpp"
#include "render/render.hpp"
#include "scene/scene.hpp"

/// What the report and the viewer both tell their page.
namespace gt {

/// As `diagnose --json` prints it, with its details as `lines` and the causes in its answer as `named`.
Json diagnosis_for_page(const Diagnosis& diagnosis);

/// A built-in terrain's layers, by the names that its makers use: "Lower", "Stratum0", or "layer 0".
std::vector<std::string> terrain_layer_names(const Scene& scene);

/// The whole frame's bounds, for each layer that `capture` may hold, in the units that the frame is shown in.
Bounds shown_bounds(const Scene& scene, const Tolerances& tolerances, const Image& capture, bool simd);

}  // namespace gt
