#pragma once

namespace gt {

/// The least transition, or blur, that the FAF techniques use, whatever the map gives.
inline constexpr double transition_floor = 0.001;

}  // namespace gt
