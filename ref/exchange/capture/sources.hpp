#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "exchange/capture/layer_table.hpp"
#include "image/image.hpp"

namespace gt {

/// Channels of one file that belong together, as stored: what a layer of a frame can be taken from.
struct Source {
    std::string name;  // Of the EXR layer; of the file, if it holds nothing else; or "lit".
    std::string file;
    std::vector<Channel> channels;
    bool in_frame = false;  // The channels already have a frame's names.

    /// For messages: the file, and the layer if it has several.
    std::string label() const;
};

struct Sources {
    int width = 0;
    int height = 0;
    std::vector<Source> list;
    std::vector<std::string> unread;  // Files whose names mean no layer.
    std::vector<std::string> notes;
    std::map<std::string, std::string> attributes;  // Of all the files' headers.
};

Sources read_sources(const std::vector<std::filesystem::path>& files, const LayerTable& table);

}  // namespace gt
