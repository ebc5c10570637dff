
#include <algorithm>
#include "app/cli/context.hpp"
#include "load/load_scene.hpp"
#include "load/with_shaders.hpp"

namespace gt::cli {

LoadOptions Context::load_options() const { return {.overrides = overrides, .game_data = game_data}; }

LoadedScene Context::load(const std::filesystem::path& file) const {
    LoadedScene loaded = load_scene(file, load_options());
    note_news(loaded);
    return loaded;
}

LoadedScene Context::with_shaders(LoadedScene loaded, const std::vector<std::filesystem::path>& files) const {
    loaded = gt::with_shaders(std::move(loaded), files, load_options());
    note_news(loaded);
    return loaded;
}

void Context::note_news(const LoadedScene& loaded) const {
    for (const std::string& text : loaded.notes) {
        const std::string prefix = loaded.scene.name + ": ";
        if (const auto [line, is_new] = noted.insert(text.starts_with(prefix) ? text : prefix + text); is_new)
            note(*line);
    }
}

}  // namespace gt::cli
