#pragma once

#include "core/toml/setting.hpp"
#include "load/faf/map_record.hpp"
#include "scene/scene.hpp"

namespace gt {

/// Where a technique looks for the map-wide textures.
enum class SlotLayout {
    legacy,  // Nowhere: Stratum7 and the upper slot are layers.
    upper,   // As in 2024: normal, water depth and shadow in the upper slot; the atlas in Stratum7's normal.
    stratum7,  // As Terrain2xx: the info texture and the normal in Stratum7; the atlas in the upper slot.
};

/// The map's own, if there is one, under what the terrain's table gives.
GameSlots game_slots(const Terrain& terrain, const Setting& settings, const std::optional<MapRecord>& map,
                     SlotLayout layout);

}  // namespace gt
