#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gt {
struct LoadedScene;  // load/load_scene.hpp
struct LoadOptions;
}  // namespace gt

namespace gt::cli {

/// The flags that every command takes, and the command's way to the terminal.
struct Context {
    std::string program;  // As the user called it.
    bool json = false;
    bool simd = true;
    int threads = 0;  // 0 is one a core. The limit is already in force for oneTBB.
    std::vector<std::string> overrides;
    std::vector<std::filesystem::path> game_data;

    /// Text for people, on standard output; dropped under --json. Ends the line if the text does not.
    void say(std::string_view text) const;

    /// The command's one JSON object; dropped without --json. The files that it names are in place by then.
    void say_json(std::string_view object) const;

    /// A line for the user's shell that runs this program on `words`, with this run's --set and --game.
    std::string command_line(std::vector<std::string> words) const;

    LoadOptions load_options() const;

    /// Applies --set and --game, and prints the loader's notes.
    LoadedScene load(const std::filesystem::path& file) const;

    /// With the files of --shader in place. Prints the notes that they add.
    LoadedScene with_shaders(LoadedScene loaded, const std::vector<std::filesystem::path>& files) const;

    /// Prints those of its notes that have not been printed.
    void note_news(const LoadedScene& loaded) const;
    mutable std::set<std::string> noted;
};

/// A line on standard error, after "note: ".
void note(std::string_view text);

/// A line on standard error, after "error: ", for a command that goes on with its other work.
void print_error(std::string_view text);

/// Shows `label` and the share done while standard error is a terminal; any other output clears it.
/// For RenderOptions::progress. `index` counts from 0.
std::function<void(double)> progress(const std::string& label, std::size_t index = 0, std::size_t count = 1);

void clear_progress();

}  // namespace gt::cli
