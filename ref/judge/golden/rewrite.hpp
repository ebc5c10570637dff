#pragma once

#include <optional>
#include <vector>

#include "judge/result.hpp"
#include "render/render.hpp"

namespace gt {

/// A scene and its exact frame.
struct DrawnScene {
    const Scene& scene;
    const Image& frame;
};

struct RewriteComparison {
    std::optional<ShaderChange> change;  // Empty if the two are equivalent.
    std::vector<LayerError> layers;      // Those that changed.
    Image changed;  // A channel for each of them, named as it: a changed pixel's error, and 0 elsewhere.
};

/// Whether two scenes that differ only in their shaders give the same values, to within float32 rounding.
/// Two values are the same if rounding alone could bring each program to a common one. Rounding can do
/// anything at a threshold or in a hash, so it may excuse a visible difference on only a thousandth of the
/// pixels drawn. Only layers that both frames hold are compared.
///
/// The rewrite must also be defined wherever the approved shader is, and about as precise on a device.
RewriteComparison compare_rewrite(const DrawnScene& approved, const DrawnScene& now, bool simd);

}  // namespace gt
