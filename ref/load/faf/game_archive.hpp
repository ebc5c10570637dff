#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/files.hpp"

struct zip;

namespace gt {

/// A path as the game matches it: lower case, single forward slashes, none at either end.
std::string game_path_key(std::string_view path);

/// A .scd or .nx2 file, which is a ZIP archive. Nothing is ever extracted to disk.
class GameArchive {
public:
    explicit GameArchive(const std::filesystem::path& file);

    std::optional<Bytes> read(const std::string& key) const;

private:
    std::string name_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::map<std::string, std::uint64_t> entries_;
};

}  // namespace gt
