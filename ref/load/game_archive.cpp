#include "load/game_archive.hpp"

#include <fmt/core.h>
#include <zip.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace gt {
namespace {

zip* open_zip(const std::string& name) {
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
    for (const char letter : lower_case(path)) {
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
    const zip_int64_t count = zip_get_num_entries(archive_.get(), 0);
    if (count > limits::archive_entries) {
        throw InputError(
            fmt::format("{}: {} entries; the limit is {}", name_, count, limits::archive_entries));
    }
    for (zip_uint64_t index = 0; index < static_cast<zip_uint64_t>(count); ++index) {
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
