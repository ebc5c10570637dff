#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// Valid SPIR-V, less what depends on where and how its source was saved.
namespace gt {

/// With no source text, and files named without their folders. Names and lines stay.
std::vector<std::uint32_t> without_sources(std::span<const std::uint32_t> spirv);

/// The instructions alone, with a blank header and no files or lines. Names stay.
std::vector<std::uint32_t> without_places(std::span<const std::uint32_t> spirv);

}  // namespace gt
