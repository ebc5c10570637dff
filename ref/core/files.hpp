#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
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

/// Runs `write`, which makes and then tidies away temporary files, so that stop_writing waits for its end.
void without_interruption(const std::function<void()>& write);

/// For a program about to end: waits for the write under way, and blocks all later ones.
void stop_writing();

}  // namespace gt
