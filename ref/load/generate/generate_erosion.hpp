#pragma once

#include <cstdint>

#include "load/generate/field.hpp"

namespace gt {

/// The land that rivers leave when they cut down as fast as it rises: the steady state of the stream power
/// law, where a slope is `steepness` on a ridge and falls with the area that drains through it.
/// `steepness` is square; so is the result, which spans 0 to 1 and drains through its last row.
Field eroded_land(const Field& steepness, std::uint32_t seed);

}  // namespace gt
