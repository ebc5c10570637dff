#include <fmt/core.h>

#include "app/cli/context.hpp"
#include "load/load_scene.hpp"

namespace gt::cli {

LoadOptions Context::load_options() const { return {.overrides = overrides, .game_data = game_data}; }

LoadedScene Context::load(const std::filesystem::path& file) const {
    LoadedScene loaded = load_scene(file, load_options());
    for (const std::string& text : loaded.notes) note(fmt::format("{}: {}", loaded.scene.name, text));
    return loaded;
}

}  // namespace gt::cli
