#pragma once

#include <map>
#include <string_view>

namespace gt {

/// Files compiled into the program by groundtruth_embed: file name to contents.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;

}  // namespace gt
