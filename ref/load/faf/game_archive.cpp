#include "load/faf/game_archive.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <fstream>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/unicode.hpp"
#include "image/formats/little_endian.hpp"

namespace gt {
namespace {

/// libzip reads every entry before it tells their number, which takes seconds at the limit. Only a ZIP64 end
/// record can state so many; its locator follows it (APPNOTE 4.3.14 and 4.3.15). 0 if there is none.
std::uint64_t zip64_entries(const std::filesystem::path& file) {
    constexpr std::size_t record_bytes = 56;
    constexpr std::streamoff longest_tail = record_bytes + 20 + 22 + 65535;  // Locator, end record, comment.
    std::ifstream in = open_input(file);
    in.seekg(0, std::ios::end);
    const std::streamoff length = std::clamp<std::streamoff>(in.tellg(), 0, longest_tail);
    std::string tail(static_cast<std::size_t>(length), '\0');
    in.seekg(-length, std::ios::end).read(tail.data(), length);
    const std::size_t locator = tail.rfind("PK\6\7");
    if (locator == std::string::npos || locator < record_bytes) return 0;
    const std::string_view record(&tail[locator - record_bytes], record_bytes);
    if (!record.starts_with("PK\6\6")) return 0;
    return load_le<std::uint64_t>(reinterpret_cast<const std::uint8_t*>(&record[32]));
}

void check_entry_count(const std::string& name, std::uint64_t count) {
    if (count > std::uint64_t{limits::archive_entries}) {
        throw InputError(
            fmt::format("{}: {} entries; the limit is {}", name, count, limits::archive_entries));
    }
}

zip* open_zip(const std::string& name) {
    check_entry_count(name, zip64_entries(path_from_utf8(name)));
    int code = 0;
    zip* archive = zip_open(name.c_str(), ZIP_RDONLY, &code);
    if (archive != nullptr) return archive;

    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    throw InputError(fmt::format("{}: {}; game data is a folder, or a .scd or .nx2 archive", name, cause));
}

}  // namespace

std::string game_path_key(std::string_view path) {
    std::string key;
    for (const char letter : folded_name(path)) {
        if (letter != '/' && letter != '\\') {
            key += letter;
        } else if (!key.empty() && key.back() != '/') {
            key += '/';
        }
    }
    if (key.ends_with('/')) key.pop_back();
    return key;
}

GameArchive::GameArchive(const std::filesystem::path& file)
    : name_(to_utf8(file)), archive_(open_zip(name_), zip_discard) {
    const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(archive_.get(), 0));
    check_entry_count(name_, count);
    for (zip_uint64_t index = 0; index < count; ++index) {
        const char* entry = zip_get_name(archive_.get(), index, 0);
        if (entry != nullptr) entries_.emplace(game_path_key(entry), index);
    }
}

std::optional<Bytes> GameArchive::read(const std::string& key) const {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return std::nullopt;
    const auto failure = [&](std::string_view cause) {
        return InputError(fmt::format("{}: entry {}: {}", name_, key, cause));
    };

    zip_stat_t stated;
    if (zip_stat_index(archive_.get(), found->second, 0, &stated) != 0)
        throw failure(zip_strerror(archive_.get()));
    if (stated.size > zip_uint64_t{limits::archive_entry_bytes}) {
        throw failure(
            fmt::format("{} bytes; the limit is {} MiB", stated.size, limits::archive_entry_bytes >> 20));
    }
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(
        zip_fopen_index(archive_.get(), found->second, 0), zip_fclose);
    if (!entry) throw failure(zip_strerror(archive_.get()));

    // The stated size may lie either way, so memory follows what really comes out. libzip checks the CRC
    // on the read that finds the end.
    Bytes bytes;
    Bytes chunk(std::size_t{1} << 16);
    while (bytes.size() <= stated.size) {
        const zip_int64_t got = zip_fread(entry.get(), chunk.data(), chunk.size());
        if (got < 0) throw failure(zip_file_strerror(entry.get()));
        if (got == 0) break;
        bytes.insert(bytes.end(), chunk.begin(), chunk.begin() + got);
    }
    if (bytes.size() != stated.size)
        throw failure(fmt::format("it is not the {} bytes that it claims", stated.size));
    return bytes;
}

}  // namespace gt
