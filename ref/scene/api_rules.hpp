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
    bool globals_are_shared =
        false;  // Outputs are global variables, which any function of the file may write.
    bool has_descriptor_sets = false;
    bool binds_registers = false;  // A resource's place is a register that the source or the compiler gives.

    // Textures.
    bool missing_colours_are_one = false;  // Of a format with one or two channels. Else they are 0.
    bool samplers_start_at_point = false;  // With no mips, and wrapping. Else trilinear, and clamping.
    bool incomplete_reads_zero = false;  // Even a fetch, where the sampler's filter does not suit the format.
    bool screen_is_linear = false;       // Unless a pass says, what it writes is shown with no sRGB curve.

    constexpr bool clip_y_runs_down() const { return rows_run_up == clip_y_against_rows; }
};

constexpr ApiRules rules_of(Api api) {
    switch (api) {
        case Api::opengl:
            return {.rows_run_up = true,
                    .clip_z_from_minus_w = true,
                    .last_vertex_provokes = true,
                    .has_es = true,
                    .globals_are_shared = true,
                    .incomplete_reads_zero = true};
        case Api::vulkan:
            return {.has_descriptor_sets = true};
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
                    .halves_are_a_hint = api == Api::direct3d9,
                    .binds_registers = true,
                    .missing_colours_are_one = api == Api::direct3d9,
                    .samplers_start_at_point = api == Api::direct3d9,
                    .screen_is_linear = api == Api::direct3d9};
    }
    return {};
}

}  // namespace gt
