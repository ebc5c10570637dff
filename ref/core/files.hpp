#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// All reading and writing goes through here, so that core/output_guard.hpp sees it.
namespace gt {

using Bytes = std::vector<std::uint8_t>;

/// Paths cross our interfaces as UTF-8 on every system.
std::filesystem::path path_from_utf8(std::string_view text);
std::string to_utf8(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);
bool has_extension(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions);

/// False if either is missing.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);
bool is_among(const std::filesystem::path& file, std::span<const std::filesystem::path> files);

Bytes read_file(const std::filesystem::path& path);

/// Without its byte-order mark, if it has one.
std::string read_text(const std::filesystem::path& path);

/// For a file too large to hold. The stream has failed if the file cannot be opened.
std::ifstream open_input(const std::filesystem::path& path);

/// Whether the file's first 512 bytes hold `mark`, by which we know an earlier output of ours. This does not
/// make the file an input.
bool is_marked(const std::filesystem::path& path, std::string_view mark);

/// Creates missing folders. The file appears whole or not at all.
void write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);
void write_text(const std::filesystem::path& path, std::string_view text);

/// To a file that this run has written.
void append_text(const std::filesystem::path& path, std::string_view text);

/// For a file that the caller knows for an earlier output of ours. Behind a link, it is emptied.
void remove_output(const std::filesystem::path& path);

/// Runs `write`, which makes and then tidies away temporary files, so that stop_writing waits for its end.
void without_interruption(const std::function<void()>& write);

/// For a program about to end: waits for the write under way, and blocks all later ones.
void stop_writing();

}  // namespace gt
