#pragma once

#include <string>
#include <vector>

#include "scene/terrain.hpp"

/// Textures made up in place of missing ones. Each is named after the path that it stands for.
namespace gt {

/// "Lower", then "Stratum0" to "Stratum7".
std::string slot_name(std::size_t slot);

/// A checker in the layer's own colour, lettered "MISSING" and "L" or "S0" to "S6".
TexturePtr stand_in_albedo(std::string path, std::size_t layer);

TexturePtr stand_in_constant(std::string path, const Texel& value);

/// Clear at the shore, deep blue at the abyss.
TexturePtr stand_in_water_ramp(std::string path);

/// The same texels under the missing file's name.
TexturePtr stand_in_copy(std::string path, const Texture& texture);

struct StandIn {
    std::string path;
    std::string slots;  // Where it is used, and what shows there.
};

/// Those that the terrain still uses, each path once.
std::vector<StandIn> stand_ins_of(const Terrain& terrain);

}  // namespace gt
