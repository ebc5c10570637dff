#pragma once

#include "scene/shader_module.hpp"

namespace gt {

/// What differs between APIs. Code asks for the rule that it needs, and never which API it has.
struct ApiRules {
    // Pixels and clip space.
    bool rows_run_up = false;          // Row 0 is the picture's bottom.
    bool clip_y_against_rows = false;  // Clip y rises where the row number falls.
    bool clip_z_from_minus_w = false;  // Else from 0.
    bool whole_pixel_centres = false;  // Else they lie at halves.
    bool last_vertex_provokes = false;
    bool looks_along_z = false;  // In view space; else against z.

    // The shading language.
    bool matrices_by_rows = false;  // A matrix's first index picks a row.
    bool samplers_in_variables = false;
    bool discard_keeps_helpers = false;  // Its neighbours keep their derivatives (D3D11.3 22.7.23).
    bool statics_start_at_zero = false;
    bool ends_in_any_order = false;  // clamp and smoothstep are defined with their ends reversed.
    bool has_es = false;             // GLSL ES goes to the driver as that.
    bool halves_are_a_hint = false;  // No device of today computes them in 16 bits.

    constexpr bool clip_y_runs_down() const { return rows_run_up == clip_y_against_rows; }
};

constexpr ApiRules rules_of(Api api) {
    switch (api) {
        case Api::opengl:
            return {.rows_run_up = true,
                    .clip_z_from_minus_w = true,
                    .last_vertex_provokes = true,
                    .has_es = true};
        case Api::vulkan:
            return {};
        case Api::direct3d9:
        case Api::direct3d11:
            return {.clip_y_against_rows = true,
                    .whole_pixel_centres = api == Api::direct3d9,
                    .looks_along_z = true,
                    .matrices_by_rows = true,
                    .samplers_in_variables = true,
                    .discard_keeps_helpers = true,
                    .statics_start_at_zero = true,
                    .ends_in_any_order = true,
                    .halves_are_a_hint = api == Api::direct3d9};
    }
    return {};
}

}  // namespace gt
