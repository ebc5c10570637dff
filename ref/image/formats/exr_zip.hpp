#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// OpenEXR's ZIP chunks through libdeflate, which is faster than the zlib inside OpenEXR 3.1. A chunk's
/// even bytes come first, then its odd ones; each is stored as its step from the one before, plus 128.
namespace gt {

/// `raw` itself where compression would not make it smaller, as the format asks.
std::vector<std::uint8_t> zip_exr_chunk(std::span<const std::uint8_t> raw);

/// Fills all of `raw`, or throws InputError.
void unzip_exr_chunk(std::span<const std::uint8_t> packed, std::span<std::uint8_t> raw);

}  // namespace gt
