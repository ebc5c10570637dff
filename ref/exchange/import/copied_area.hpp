#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "exchange/import/draw_scene.hpp"

namespace gt {

/// Left, top, right and bottom, in shares of a target. The top is below the bottom of what is upside down.
using TargetBox = std::array<double, 4>;

/// What a draw's record says that it may cover: its vertices' box, within the target and the scissor.
TargetBox covered_box(const Json& draw, Pixel target_size);

/// Where the whole of the target `source` would lie on the target of a draw that copies it, found by
/// following two pixels of `covered` to the texels that they read. It reaches past `covered` if the copy is
/// cropped. Nothing if the two read the same place, or none.
std::optional<TargetBox> copied_area(const Scene& scene, const Json& draw, const TargetBox& covered,
                                     std::int64_t source, Pixel source_size);

}  // namespace gt
