#pragma once

#include <cstdint>

/// Input past these is refused before anything large is allocated.
namespace gt::limits {

inline constexpr int image_side = 16384;
inline constexpr std::int64_t image_values = std::int64_t{1} << 30;  // Pixels times channels.
inline constexpr int image_channels = 1024;
inline constexpr std::int64_t frame_pixels = std::int64_t{8192} * 8192;
inline constexpr std::int64_t file_bytes = std::int64_t{4} << 30;
inline constexpr std::int64_t text_bytes = std::int64_t{16} << 20;
inline constexpr int nesting = 32;
inline constexpr int heightmap_side = 8193;
inline constexpr int generated_side = 2048;
inline constexpr std::int64_t generated_texels = std::int64_t{1} << 26;  // Over the whole scene.
inline constexpr std::int64_t mesh_triangles = 20'000'000;               // All meshes of a scene together.
inline constexpr int meshes = 10'000;
inline constexpr int volumes = 8;
inline constexpr int tile_count = 4096;
inline constexpr int tile_size = 1024;
inline constexpr int pool_pages = 16384;
inline constexpr int archive_entries = 1'000'000;
inline constexpr std::int64_t archive_entry_bytes = std::int64_t{1} << 30;
inline constexpr double coordinate = 1e9;

}  // namespace gt::limits
