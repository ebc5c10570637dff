#pragma once

#include <algorithm>

#include "texture/binding.hpp"

namespace gt {

/// A separate sampler's state, kept to the levels that the texture's own state leaves it.
inline SamplerState through_separate_sampler(const SamplerState& own, SamplerState separate) {
    separate.mips = separate.mips && own.mips;
    separate.max_lod = std::min(separate.max_lod, own.max_lod);
    separate.min_lod = std::min(separate.min_lod, separate.max_lod);
    separate.fixed_point = own.fixed_point;
    separate.truncates_layer = own.truncates_layer;
    return separate;
}

}  // namespace gt
