#include "load/shader/starter_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/toml/toml_string.hpp"
#include "load/material/material_starter.hpp"
#include "load/shader/guess.hpp"
#include "load/shader/read_source.hpp"
#include "unreal/asset.hpp"

namespace gt {
namespace {

constexpr Vec2d starter_extent{32, 32};
constexpr std::string_view starter_view = R"(
[camera]
size = [960, 540]
position = [16, 12, 36]
look_at = [16, 0.5, 19]

[sun]
direction = [0.48, 0.8, 0.36]

[terrain]
heightmap = { generate = "hills" }
extent = 32
height_range = [0, 4]
)";

/// For the game's effect, which takes its textures from the terrain.
constexpr std::string_view starter_layers =
    R"(masks = [{ generate = "paint" }, 0]  # guess; or give `map` in place of all this
layer = [
    { material = { generate = "grass" } }, { material = { generate = "dirt" } }, { material = { generate = "rock" } },
    { material = { generate = "sand" } }, { material = { generate = "gravel" } },
]
)";

/// Empty if it compiles.
std::string compile_error(const ShaderSource& source) {
    try {
        compile_shader(source);
        return "";
    } catch (const InputError& error) {
        const std::string message = error.what();
        return message.substr(0, message.find('\n'));
    }
}

/// A name that suggests terrain, else a pixel stage; else the first.
std::string likeliest(const std::vector<std::string>& names) {
    for (const char* word : {"terrain", "ground", "main", "ps", "frag", "pixel"}) {
        for (const std::string& name : names) {
            if (lower_case(name).find(word) != std::string::npos) return name;
        }
    }
    return names[0];
}

void guess_entry(ShaderSource& source) {
    if (language_of(source.file) != Language::hlsl || !source.entry.empty() || !source.technique.empty())
        return;
    const Outline outline = outline_of(source);
    if (std::ranges::count(outline.functions, "main") > 0) return;
    if (!outline.techniques.empty()) {
        source.technique = likeliest(outline.techniques);
    } else if (!outline.functions.empty()) {
        source.entry = likeliest(outline.functions);
    }
}

/// Engines define macros that a shader does not compile without. Adds the one that gets it furthest.
bool add_likely_macro(ShaderSource& source, const std::string& error) {
    const std::size_t quote = error.find(": '") + 3;
    const std::string unknown =
        error.find(": '") == std::string::npos ? "" : error.substr(quote, error.find('\'', quote) - quote);
    const bool macro_like =
        unknown.size() > 1 && unknown[0] >= 'A' &&
        unknown.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string::npos;
    if (macro_like && source.defines.emplace(unknown, "1").second) return true;

    constexpr std::size_t most_tries = 64;
    std::vector<std::string> switches = outline_of(source).switches;
    std::erase_if(switches, [&](const std::string& name) { return source.defines.contains(name); });
    std::ranges::stable_partition(switches, [](const std::string& name) {
        return name.ends_with("PS") || name.find("PIXEL") != std::string::npos ||
               name.find("FRAG") != std::string::npos;
    });
    switches.resize(std::min(switches.size(), most_tries));
    std::optional<ShaderSource> best;
    for (const std::string& name : switches) {
        ShaderSource tried = source;
        tried.defines[name] = "1";
        guess_entry(tried);
        const std::string next = compile_error(tried);
        if (next.empty() || (!best && next != error)) best = tried;
        if (next.empty()) break;
    }
    if (best) source = *best;
    return best.has_value();
}

void add_guesses(ShaderSource& source) {
    constexpr int most_macros = 12;
    guess_entry(source);
    ShaderSource tried = source;
    for (int added = 0; added <= most_macros; ++added) {
        const std::string error = compile_error(tried);
        if (error.empty()) source = tried;
        if (error.empty() || language_of(source.file) >= Language::spirv || !add_likely_macro(tried, error))
            break;
    }
}

bool is_games_effect(const ShaderSource& source) {
    if (language_of(source.file) != Language::hlsl || !source.entry.empty()) return false;
    return std::ranges::count(outline_of(with_games_prelude(source)).techniques, "TTerrainBasis") > 0;
}

}  // namespace

ShaderSource ShaderHints::source() const {
    ShaderSource made{.file = file,
                      .entry = entry,
                      .technique = technique,
                      .vertex = vertex,
                      .include = include,
                      .prelude = prelude};
    for (const std::string& define : defines) add_define(made.defines, define);
    return made;
}

Defines guessed_defines(ShaderSource source) {
    add_guesses(source);
    return source.defines;
}

std::string starter_scene(const ShaderHints& hints, const std::filesystem::path& folder) {
    if (unreal::is_asset_path(hints.file)) return material_starter(hints, folder);
    const auto path = [&](const std::filesystem::path& file) {
        return toml_string(to_utf8(proximate(absolute(file), absolute(folder))));
    };
    const auto paths = [&](const std::vector<std::filesystem::path>& files) {
        std::vector<std::string> quoted(files.size());
        std::ranges::transform(files, quoted.begin(), path);
        return fmt::format("[{}]", fmt::join(quoted, ", "));
    };
    ShaderSource source = hints.source();
    const Defines given = source.defines;
    const bool game = is_games_effect(source);
    if (game && hints.map.empty() && source.technique.empty()) source.technique = "TTerrainXP";
    if (!game) add_guesses(source);
    const CompiledShader shader = game ? CompiledShader{} : compile_shader(source);

    std::string toml =
        "# Each line marked \"guess\" is one: replace it with what your engine gives the shader.\nformat = "
        "1\nspace = \"faf\"\n";
    if (hints.map.empty()) {
        toml += fmt::format("{}{}", starter_view, game ? starter_layers : "");
    } else {
        toml += fmt::format("\n[camera]\nsize = [768, 768]\ntop_down = true\n\n[terrain]\nmap = {}\n",
                            path(hints.map));
    }
    toml += fmt::format("\n[terrain.shader]\nfile = {}\n", path(source.file));
    const auto add = [&](std::string_view key, const std::string& value, bool guessed) {
        toml += fmt::format("{} = {}{}\n", key, value, guessed ? "  # guess" : "");
    };
    if (game) add("interface", "\"faf\"", false);
    if (!source.entry.empty()) add("entry", toml_string(source.entry), hints.entry.empty());
    if (!source.technique.empty()) add("technique", toml_string(source.technique), hints.technique.empty());
    if (!source.vertex.empty()) add("vertex", path(source.vertex), false);
    if (!source.include.empty()) add("include", paths(source.include), false);
    if (!source.prelude.empty()) add("prelude", paths(source.prelude), false);
    if (!source.defines.empty()) toml += "\n[terrain.shader.defines]\n";
    for (const auto& [name, value] : source.defines)
        add(toml_key(name), toml_string(value), !given.contains(name));
    return game ? toml
                : toml + guessed_tables(shader, find_unbound(shader, {}), "terrain.shader", starter_extent);
}

}  // namespace gt
