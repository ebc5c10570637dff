#include "scene/draw.hpp"

#include <algorithm>

namespace gt {

bool needs_order(const Scene& scene) {
    const DrawTarget* target = draw_target(scene);
    if (target != nullptr && (target->shows_depth || target->shows_stencil)) return true;
    const auto needs = [&](const ShaderPasses& passes) {
        if (passes.empty()) return false;
        const RenderState& state = passes.back().state;
        return !state.is_opaque() || (target != nullptr && state.depth_test);
    };
    return needs(scene.terrain.shader) || std::ranges::any_of(scene.meshes, needs, &Mesh::shader);
}

}  // namespace gt
