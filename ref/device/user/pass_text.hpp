#pragma once

#include <map>
#include <optional>
#include <string>

#include "device/user/stage_text.hpp"
#include "scene/recorded_draw.hpp"
#include "scene/shader.hpp"

namespace gt::gl {

inline constexpr std::string_view placing_prefix = "gt_placing_";

/// Both stages of a pass, joined. What we add reads the attribute `gt_position`, and the uniforms of
/// place.vert and place.frag with that prefix.
struct PassText {
    StageText vertex;
    StageText pixel;
    std::map<std::string, InputBinding, std::less<>> attributes;  // Each is at most four floats.
};

/// The text as written, which gains an output only for `place_location`. Throws InputError, with the reason,
/// if the pass needs what only a translation has.
PassText pass_as_written(const ShaderPass& pass, const Bindings& bindings, const ClipVertices& clip,
                         std::optional<int> place_location);

/// Clip-space y runs down the picture unless the API is OpenGL. For `place_location`, see PassSite.
PassText pass_translated(const ShaderPass& pass, const Bindings& bindings, const ClipVertices& clip,
                         std::optional<int> place_location);

}  // namespace gt::gl
