#pragma once

#include <span>

#include "unreal/translate/translate.hpp"

namespace gt {

/// What a user must be told of a material. With two translations, the first draws the pages.
std::vector<std::string> material_notes(const std::string& name,
                                        std::span<const unreal::Translation> translations);

}  // namespace gt
