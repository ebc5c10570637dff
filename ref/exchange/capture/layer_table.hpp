#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "image/frame.hpp"
#include "image/image.hpp"

namespace gt {

struct ChannelPick {
    char letter = 'R';  // R, G, B, A, X, Y or Z.
    bool negated = false;
};

/// Where one layer of a frame comes from and how it is stored. What is not given is found out or assumed.
struct LayerRule {
    bool skip = false;
    std::string from;  // The end of a file's name, without the extension, or of an EXR layer's.
    std::vector<ChannelPick> channels;
    std::optional<Transfer> curve;
    std::optional<double> scale;
    std::optional<double> offset;
    bool rounded_down = false;           // An integer file holds the code below each value, not the nearest.
    std::optional<std::size_t> gbuffer;  // Which of target_formats the values passed through before the file.
};

/// A layers.toml. docs/reference/files.md gives the keys.
struct LayerTable {
    FrameLayout layout = built_in_layout();  // The layers to look for.
    std::string file;                        // Empty if there is no table.
    std::optional<bool> engine;
    bool flip_vertically = false;
    double sky_depth = 1e7;  // 100 km in centimetres.
    std::map<std::string, LayerRule, std::less<>> rules;

    const LayerRule& rule(std::string_view layer) const;
};

LayerTable read_layer_table(const std::filesystem::path& path, const FrameLayout& layout);

/// Whether a file or layer called `name` is what `from` asks for.
bool is_named(std::string_view name, std::string_view from);

}  // namespace gt
