#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "explain/diagnose/diagnosis.hpp"
#include "image/image.hpp"

/// Ranges of values that hold the failing pixels and leave out the passing ones.
namespace gt {

/// A statement that holds for more than this share of the passing pixels says too little.
inline constexpr double most_passing = 0.5;

enum class Outcome : std::uint8_t { passed, failed, sky };

/// For each channel that parts the pixels at all, its narrowest range, with no text; the narrowest first. It
/// may leave out the share `spared` of the failing pixels at each end. A flag or a label goes before a number
/// that is hardly narrower, and a number before a gap between two.
std::vector<Whereabouts> single_ranges(std::span<const Channel> channels, std::span<const Outcome> outcomes,
                                       double spared);

/// With the ranges of one or two more channels, if they leave out many more of the passing pixels.
Whereabouts with_more_ranges(Whereabouts where, std::span<const Channel> channels,
                             std::span<const Outcome> outcomes, double spared);

}  // namespace gt
