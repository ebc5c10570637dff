#pragma once

#include <cstdint>
#include <filesystem>
#include <map>

namespace gt {

/// Notices when files are written, replaced, removed or created. It has no thread: it looks when asked.
class FileWatch {
public:
    /// A folder stands for itself and for what it holds now. A file already watched keeps its stamp.
    void add(const std::filesystem::path& path);

    /// Whether any has changed since it was added, or since the last call.
    bool changed();

private:
    struct Stamp {
        std::filesystem::file_time_type written;
        std::uintmax_t bytes = 0;
        bool operator==(const Stamp&) const = default;
    };

    static Stamp stamp_of(const std::filesystem::path& path);

    std::map<std::filesystem::path, Stamp> stamps_;
};

}  // namespace gt
