#pragma once

#include "core/toml/setting.hpp"
#include "scene/render_state.hpp"

namespace gt {

inline constexpr auto state_keys = std::to_array<std::string_view>(
    {"cull", "depth_test", "depth_write", "depth_bias", "stencil", "stencil_back", "alpha_test", "blend",
     "blend_constant", "write_mask", "srgb_write"});

/// `state` under those keys of a scene's table.
RenderState read_render_state(const Setting& table, RenderState state);

}  // namespace gt
