#include "load/faf/map_scene.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "load/faf/map_stand_ins.hpp"
#include "load/faf/map_terrain.hpp"
#include "load/scene/read_terrain.hpp"

namespace gt {
namespace {

/// Some layer keys only feed a texture that is made when there is none, and the map has one.
void note_idle_keys(const Setting& settings, const Terrain& terrain, Assets& assets) {
    for (const Setting& layer : settings["layer"].entries()) {
        const auto idle = [&](const char* key, const char* texture) {
            if (!layer[key] || settings[texture]) return;
            assets.note(
                fmt::format("a layer's {} has no effect on a map with its own {}; override terrain.{}", key,
                            texture, texture));
        };
        idle("weight", "masks");
        if (!terrain.atlas) continue;
        idle("roughness", "atlas");
        if (terrain.technique.family == Family::terrain200) idle("height", "atlas");
    }
}

}  // namespace

bool is_map_file(const std::filesystem::path& file) { return extension_of(file) == ".scmap"; }

void complete_bare_map(DocumentNode& document) {
    const std::string no_file;
    const Setting root(document, no_file);
    const bool has_terrain = static_cast<bool>(root["terrain"]);
    bool placed = false;
    for (const char* key :
         {"top_down", "position", "look_at", "rotation", "fov_horizontal", "orthographic_width"}) {
        placed = placed || root["camera"][key];
    }
    if (!has_terrain) document.children.push_back({.key = "terrain"});
    if (!placed) apply_override(document, "camera.top_down=true");
}

std::optional<Light> read_map(const Setting& root, const std::filesystem::path& file,
                              const LoadOptions& options, Assets& assets, LoadedScene& loaded) {
    const Setting settings = root["terrain"];
    MapOptions map_options{.game_data = options.game_data,
                           .convert_masks = settings["convert_masks"].flag(false),
                           .own_shader = static_cast<bool>(settings["shader"])};
    if (!settings["map"] && !is_map_file(file)) {
        if (map_options.convert_masks)
            settings["convert_masks"].fail("converts a map's masks, but there is no terrain.map");
        return std::nullopt;
    }
    if (root["space"].choice({"faf", "unreal"}, Space::faf) != Space::faf)
        root["space"].refuse("\"faf\" for a map");
    map_options.technique = read_technique(settings);

    LoadedMap map = load_map(settings["map"] ? assets.locate(settings["map"]) : file, map_options);
    for (const auto& source : map.files) assets.record(source);
    loaded.notes.insert(loaded.notes.end(), map.notes.begin(), map.notes.end());
    note_idle_keys(settings, map.terrain, assets);
    loaded.scene.terrain = std::move(map.terrain);
    loaded.map = std::move(map.record);

    // Real maps end their fog as near as 120 units, and the game adds an offset that is not documented.
    // From a camera that we placed to see the whole map, it would hide everything.
    const bool users_camera = root["camera"]["position"] && !root["camera"]["top_down"].flag(false);
    if (!users_camera && !root["fog"]) map.light.fog.reset();
    return map.light;
}

void report_stand_ins(const Setting& terrain, LoadedScene& loaded) {
    const bool allowed = terrain["stand_ins"].flag(false);
    const std::vector<StandIn> missing = stand_ins_of(loaded.scene.terrain);
    if (missing.empty()) return;
    loaded.unwanted_stand_ins = !allowed;
    std::string text =
        fmt::format("{} missing, and drawn with stand-ins; name the game's folder or archives with --game",
                    missing.size() == 1 ? "1 texture is" : fmt::format("{} textures are", missing.size()));
    for (const StandIn& entry : missing) text += fmt::format("\n  {} ({})", entry.path, entry.slots);
    loaded.notes.push_back(std::move(text));
}

}  // namespace gt
