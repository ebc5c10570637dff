#pragma once

#include <optional>
#include <string_view>

#include "exchange/capture/sources.hpp"

/// What we take for granted of the files that Unreal saves.
namespace gt {

enum class CaptureOrigin { other, high_res_shot, movie_render_queue };

/// By the names of its files and layers, and by its headers.
CaptureOrigin origin_of(const Sources& sources, const FrameLayout& layout);

/// Unreal's default G-buffer as it is commonly described; we have found no statement of it by Epic.
std::optional<Encoding> unreal_gbuffer(std::string_view layer);

}  // namespace gt
