#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gt {

using Bytes = std::vector<std::uint8_t>;

/// Paths cross our interfaces as UTF-8 on every system.
std::filesystem::path path_from_utf8(std::string_view text);
std::string to_utf8(const std::filesystem::path& path);

Bytes read_file(const std::filesystem::path& path);

/// Without its byte-order mark, if it has one.
std::string read_text(const std::filesystem::path& path);

/// Creates missing folders. The file appears whole or not at all.
void write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);
void write_text(const std::filesystem::path& path, std::string_view text);

}  // namespace gt
