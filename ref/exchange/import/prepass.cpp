#include "exchange/import/prepass.hpp"

#include <algorithm>
#include <cmath>

#include "render/render.hpp"
#include "shader/compile/compile.hpp"
#include "shader/program/lower.hpp"

namespace gt {
namespace {

/// Where the stored depth lies against the nearest fragment, with depths signed so that nearer is less.
struct Ties {
    double sign = 1;
    Plane near, far;
    std::int64_t count = 0;  // Of the pixels that the device changed.

    bool holds(std::size_t pixel, float stored) const {
        return near[pixel] <= sign * stored && sign * stored <= far[pixel];
    }
};

Ties find_ties(Scene scene, const Tolerances& device, const DumpedTargets& targets, bool less) {
    DrawTarget empty = *scene.target;
    empty.before = {};
    empty.depth_before.assign(targets.depth.size(), less ? 2.0F : -1.0F);
    empty.shows_depth = true;
    scene.target = std::make_shared<DrawTarget>(std::move(empty));
    static const ShaderModulePtr no_shading = compile_text("#version 330\nvoid main() {}\n");
    for (RecordedDraw& draw : scene.recorded) {
        ShaderPass& pass = draw.shader.back();
        pass.outputs.clear();
        pass.state = {.cull = pass.state.cull,
                      .depth_test = less ? Comparison::less_equal : Comparison::greater_equal,
                      .depth_bias = pass.state.depth_bias};
        if (!shader::lower(*pass.pixel, pass.bindings,
                           {.wanted = {{.kind = shader::Wanted::Kind::discarded}}})
                 .may_discard)
            pass = {.state = pass.state, .pixel = no_shading};
    }
    Ties ties{less ? 1.0 : -1.0, Plane(targets.depth.size()), Plane(targets.depth.size())};
    stream_bounds(scene, device, {}, [&](Pixel corner, const Bounds& tile) {
        const Plane& near = (less ? tile.low : tile.high).find(DrawTarget::depth_channel)->values;
        const Plane& far = (less ? tile.high : tile.low).find(DrawTarget::depth_channel)->values;
        for (int y = 0; y < tile.low.height; ++y) {
            for (int x = 0; x < tile.low.width; ++x) {
                const std::size_t pixel = targets.after.index(corner.x + x, corner.y + y);
                ties.near[pixel] = static_cast<float>(ties.sign) * near[tile.low.index(x, y)];
                ties.far[pixel] = static_cast<float>(ties.sign) * far[tile.low.index(x, y)];
            }
        }
    });
    for (std::size_t i = 0; i < targets.depth.size(); ++i)
        ties.count += targets.changed[i] && ties.holds(i, targets.depth[i]) ? 1 : 0;
    return ties;
}

}  // namespace

std::optional<AfterPrepass> settle_ties(const Scene& scene, const Tolerances& device,
                                        DumpedTargets& targets) {
    const RenderState& state = scene.recorded.at(0).shader.back().state;
    const bool equal = state.depth_test == Comparison::equal;
    const bool may_tie =
        equal || state.depth_test == Comparison::less_equal || state.depth_test == Comparison::greater_equal;
    bool blends = false;
    for (const RecordedDraw& draw : scene.recorded) {
        const RenderState& own = draw.shader.back().state;
        if (own.depth_test != state.depth_test || own.depth_write != state.depth_write) return std::nullopt;
        blends = blends || own.blends() || own.uses_stencil();
    }
    if (!may_tie || !targets.kept_depth || scene.target->shows_depth) return std::nullopt;

    const std::int64_t changed = std::ranges::count(targets.changed, true);
    Ties ties = find_ties(scene, device, targets, state.depth_test != Comparison::greater_equal);
    if (equal && ties.count < changed) {  // The test does not say which way the pre-pass ran.
        Ties other = find_ties(scene, device, targets, false);
        if (other.count > ties.count) ties = std::move(other);
    }
    if (ties.count == 0) return std::nullopt;

    const bool less = ties.sign > 0;
    for (std::size_t i = 0; i < targets.depth.size(); ++i) {
        const double stored = ties.sign * targets.depth[i];
        if (equal && stored > ties.far[i]) {
            targets.leave_out(i,
                              less);  // The pre-pass left out the nearest fragment, as through a leaf's hole.
        } else if (targets.changed[i] && ties.holds(i, targets.depth[i])) {
            // At a silhouette the far end is that of another surface. The stored depth is near the middle of
            // its own surface's bounds, so three times the near half reaches past them.
            const double far = std::min<double>(ties.far[i], stored + 3 * (stored - ties.near[i]));
            targets.depth[i] = static_cast<float>(ties.sign) * std::nextafter(static_cast<float>(far), 2.0F);
        }
    }
    // Of two fragments that both tie, only a device knows which shows. Writing the depth makes the bounds say
    // so.
    return AfterPrepass{less ? Comparison::less_equal : Comparison::greater_equal,
                        state.depth_write || (!blends && (equal || ties.count == changed))};
}

}  // namespace gt
