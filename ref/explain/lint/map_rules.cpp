#include <fmt/core.h>

#include "explain/lint/rules.hpp"
#include "load/faf/map_stand_ins.hpp"

namespace gt {

void lint_map_file(const MapRecord& map, const Terrain& terrain, Findings& findings) {
    if (map.substituted) {
        findings.push_back(
            {.rule = "legacy-technique",
             .place = "terrain.technique",
             .message = map.substitution + ". The other findings say what Terrain400 would need of this map",
             .size = static_cast<double>(terrain.layers.size() - 1),
             .unit = "strata to convert",
             .fix =
                 "To keep the blend under Terrain400, convert the masks: --set terrain.convert_masks=true"});
    }
    for (const StandIn& missing : stand_ins_of(terrain)) {
        findings.push_back(
            {.rule = "missing-texture",
             .place = missing.path,
             .message = "The file was not found, and a stand-in takes its place: " + missing.slots,
             .size = 1,
             .unit = "file",
             .fix = "Keep the map in its own folder, and name the game's folder or archives with --game"});
    }
    for (const std::string& path : map.misplaced) {
        findings.push_back(
            {.rule = "misplaced-texture",
             .place = path,
             .message = "The file lies in the map's folder, but the game would not look there for this path",
             .size = 1,
             .unit = "file",
             .fix = "Start the path with /maps/ and the folder's exact name, any .v0001 included"});
    }
    for (const SwitchedOffSlot& slot : map.switched_off) {
        findings.push_back({.rule = "slot-switched-off",
                            .place = slot.slot,
                            .message = fmt::format("Its scale, {:g}, is not above the map's width, {}, so {}",
                                                   slot.scale, map.width, slot.consequence),
                            .size = slot.scale,
                            .unit = "world units of scale",
                            .fix = fmt::format("Set the slot's scale to {} or more", map.width + 1)});
    }
}

}  // namespace gt
