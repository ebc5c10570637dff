#pragma once

#include <string>
#include <string_view>

#include "image/frame.hpp"

namespace gt {

/// Letters and digits in lower case, less a frame number at the end, so that names compare as people mean
/// them.
std::string name_key(std::string_view name);

struct LayerGuess {
    std::string_view layer;     // Of the layout; empty if the name means none.
    bool unreal = false;        // The name is one that Unreal gives.
    bool unknown_unit = false;  // HighResShot's depth buffers, whose unit Epic does not document.
};

/// What an EXR layer's name, or a file's without its extension, says that it holds.
LayerGuess guess_layer(std::string_view name, const FrameLayout& layout = built_in_layout());

}  // namespace gt
