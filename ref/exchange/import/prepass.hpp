#pragma once

#include <optional>

#include "exchange/import/dumped_targets.hpp"
#include "scene/scene.hpp"

namespace gt {

/// The depth state that draws take in place of their own.
struct AfterPrepass {
    Comparison test = Comparison::less_equal;
    bool write = false;
};

/// After a depth pre-pass a fragment meets its own depth. The device computes that twice in the same way, so
/// it passes; the reference knows it only to within its bounds, and could not say. So where the device drew a
/// pixel and the stored depth is within the bounds of the draws' nearest fragment, that depth is moved to
/// their far end. Nothing if no pixel is like that.
std::optional<AfterPrepass> settle_ties(const Scene& scene, const Tolerances& device, DumpedTargets& targets);

}  // namespace gt
