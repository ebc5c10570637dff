#pragma once

#include <functional>
#include <vector>

#include "judge/compare/parts.hpp"
#include "scene/shader.hpp"

namespace gt {

/// One difference between two passes.
struct PassChange {
    PartChange said;

    /// Gives `to` what `from` has of it. None where it cannot be made alone.
    std::function<void(const ShaderPass& from, ShaderPass& to)> copy;
};

/// Of the uniforms, textures and samplers that both passes' shaders use, and of their state. A texture of
/// `old` may be null, if it is known only not to be any of the other's.
std::vector<PassChange> binding_changes(const ShaderPass& old, const ShaderPass& now);

/// Where the source of the pixel stage differs, if its code does.
std::optional<PassChange> program_change(const ShaderPass& old, const ShaderPass& now);

}  // namespace gt
