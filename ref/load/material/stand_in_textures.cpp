#include "load/material/stand_in_textures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/find_file.hpp"
#include "core/text.hpp"
#include "core/toml/toml_string.hpp"
#include "load/material/material_shader.hpp"
#include "load/shader/guess.hpp"

namespace gt {
namespace {

using Use = unreal::TextureSlot::Use;

std::optional<std::filesystem::path> image_beside(const unreal::Asset* asset) {
    for (const char* extension : {".png", ".tga", ".jpg", ".exr", ".dds"}) {
        if (asset == nullptr) break;
        if (auto file =
                find_file(absolute(asset->file).parent_path(), to_utf8(asset->file.stem()) + extension))
            return file;
    }
    return std::nullopt;
}

std::string stand_in(const unreal::TextureSlot& slot, bool landscape) {
    const std::string words = lower_case(unreal::asset_name(slot.path) + " " + slot.name);
    const auto has = [&](std::string_view word) { return words.find(word) != std::string::npos; };
    const std::string asset = lower_case(unreal::asset_name(slot.path));
    if (asset.find("flatnormal") != std::string::npos || asset.find("defaultnormal") != std::string::npos)
        return "[0.5, 0.5, 1]";
    if (asset == "whitesquaretexture" || asset == "white" || asset == "t_white") return "1";
    if (asset == "black" || asset == "t_black") return "0";

    if (slot.pins == std::set<std::string>{"OpacityMask"} ||
        slot.pins == std::set<std::string>{"AmbientOcclusion"})
        return "1";
    if (slot.pins == std::set<std::string>{"Metallic"}) return "0";

    // In this order, so that "ground_with_rocks" does not look like the rock that stands on it.
    constexpr auto kinds =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"noise", "clouds"},
                                                                      {"variation", "clouds"},
                                                                      {"grass", "grass"},
                                                                      {"sand", "sand"},
                                                                      {"dirt", "dirt"},
                                                                      {"mud", "mud"},
                                                                      {"snow", "snow"},
                                                                      {"ground", "sand"},
                                                                      {"gravel", "gravel"},
                                                                      {"rock", "rock"},
                                                                      {"cliff", "rock"}});
    const auto* const named = std::ranges::find_if(kinds, [&](const auto& kind) { return has(kind.first); });
    const std::string_view kind = named != kinds.end() ? named->second : landscape ? "sand" : "rock";
    const bool is_data = slot.pins.empty()
                             ? slot.use == Use::masks && !has("color") && !has("albedo")
                             : !slot.pins.contains("BaseColor") && slot.pins.contains("Roughness");
    std::string_view part;
    if (slot.use == Use::normal) {
        part = R"(, part = "normal")";
    } else if (is_data && kind != "clouds") {
        // Which channel is the roughness is not known, so all are but that of a metal.
        part = slot.pins.contains("Metallic") ? R"(, part = "orm", srgb = false)"
                                              : R"(, part = "orm", swizzle = "gggg", srgb = false)";
    }
    return fmt::format("{{ generate = \"{}\", size = 128{} }}", kind, part);
}

/// One of each group.
std::set<std::string> layers_to_paint(std::span<const unreal::Translation> translations) {
    std::set<std::string> painted;
    for (const unreal::Translation& translation : translations) {
        // A node near the result comes last, and decides most.
        for (std::size_t left = translation.layer_groups.size(); left > 0; --left) {
            const auto& group = translation.layer_groups[left - 1];
            if (std::ranges::none_of(group, [&](const std::string& name) {
                    return painted.contains(unreal::plain_name(name));
                }))
                painted.insert(unreal::plain_name(group.front()));
        }
    }
    return painted;
}

}  // namespace

std::string stand_in_textures(std::span<const unreal::Translation> translations, bool landscape,
                              const std::filesystem::path& folder) {
    const std::set<std::string> painted = layers_to_paint(translations);
    std::set<std::string> listed;
    std::string weights;
    std::string images;
    for (const unreal::Translation& translation : translations) {
        for (const unreal::TextureSlot& slot : translation.textures) {
            if (!listed.insert(lower_case(binding_name(slot))).second) continue;
            const std::string key = toml_key(binding_name(slot));
            if (slot.use == Use::layer_weight) {
                weights +=
                    fmt::format("{} = {}  # guess: its weight; or a file, or {{ generate = \"paint\" }}\n",
                                key, painted.contains(unreal::plain_name(slot.name)) ? 1 : 0);
            } else if (const auto file = image_beside(slot.asset)) {
                images += fmt::format("{} = {}\n", key,
                                      toml_string(to_utf8(proximate(*file, absolute(folder / "")))));
            } else {
                images += fmt::format("{} = {}  # guess: for {}\n", key, stand_in(slot, landscape),
                                      toml_key(slot.path.empty() ? "None" : unreal::asset_name(slot.path)));
            }
        }
    }
    if (listed.empty()) return "";
    return fmt::format("\n[{}.shader.textures]\n{}{}", landscape ? "terrain" : "mesh", weights, images);
}

}  // namespace gt
