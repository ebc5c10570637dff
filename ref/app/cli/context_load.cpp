#include <fmt/core.h>

#include <algorithm>
#include "app/cli/context.hpp"
#include "load/load_scene.hpp"
#include "load/with_shaders.hpp"

namespace gt::cli {

LoadOptions Context::load_options() const { return {.overrides = overrides, .game_data = game_data}; }

LoadedScene Context::load(const std::filesystem::path& file) const {
    LoadedScene loaded = load_scene(file, load_options());
    for (const std::string& text : loaded.notes) note(fmt::format("{}: {}", loaded.scene.name, text));
    return loaded;
}

LoadedScene Context::with_shaders(LoadedScene loaded, const std::vector<std::filesystem::path>& files) const {
    const std::vector<std::string> known = loaded.notes;
    loaded = gt::with_shaders(std::move(loaded), files, load_options());
    for (const std::string& text : loaded.notes) {
        if (std::ranges::count(known, text) == 0) note(fmt::format("{}: {}", loaded.scene.name, text));
    }
    return loaded;
}

}  // namespace gt::cli
