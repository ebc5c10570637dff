#pragma once

#include <string>
#include <string_view>

#include "scene/terrain.hpp"

namespace gt {

/// How the technique that a map names reads the map's slots and masks.
struct MapTechnique {
    /// The technique itself if it has a kernel. If not, the Terrain2xx that, with a blur of 1 and no
    /// rotation, stacks the same colours: its blend factor is then the mask.
    Technique drawn_as;
    bool has_kernel = false;
    bool recognised = true;
    std::size_t strata = 7;      // How many masks are layer opacities or weights: 4, 7 or 8.
    bool map_wide_slots = true;  // Stratum7 holds the info texture and map normal, and upper the atlas.

    bool stacked() const { return drawn_as.family == Family::terrain200; }
};

MapTechnique map_technique(std::string_view name);

/// The Terrain400 technique with the same macrotexture mode and side projections.
Technique terrain400_counterpart(const Technique& technique);

}  // namespace gt
