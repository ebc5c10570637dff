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

    constexpr auto kinds = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"noise", "clouds"},
        {"variation", "clouds"},
        {"rock", "rock"},
        {"cliff", "rock"},
        {"stone", "rock"},
        {"grass", "grass"},
        {"sand", "sand"},
        {"dirt", "dirt"},
        {"gravel", "gravel"},
        {"mud", "mud"},
        {"snow", "snow"},
    });
    const auto* const named = std::ranges::find_if(kinds, [&](const auto& kind) { return has(kind.first); });
    const std::string_view kind = named != kinds.end() ? named->second : landscape ? "sand" : "rock";
    const bool is_packed = slot.use == Use::masks && kind != "clouds" && !has("color") && !has("albedo");
    const std::string_view part = slot.use == Use::normal ? ", part = \"normal\""
                                  : is_packed             ? ", part = \"orm\""
                                                          : "";
    return fmt::format("{{ generate = \"{}\", size = 128{} }}", kind, part);
}

/// One of each group.
std::set<std::string> layers_to_paint(std::span<const unreal::Translation> translations) {
    std::set<std::string> painted;
    for (const unreal::Translation& translation : translations) {
        // A node near the result comes last, and decides most.
        for (auto group = translation.layer_groups.rbegin(); group != translation.layer_groups.rend();
             ++group) {
            if (std::ranges::none_of(*group, [&](const std::string& name) {
                    return painted.contains(unreal::plain_name(name));
                }))
                painted.insert(unreal::plain_name(group->front()));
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
