#include "app/view/file_watch.hpp"

#include <utility>

namespace gt {

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& path) {
    std::error_code ignored;  // A missing file has a stamp too, unlike that of any that exists.
    return {std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored)};
}

void FileWatch::add(const std::filesystem::path& path) {
    stamps_.try_emplace(path, stamp_of(path));
    std::error_code not_a_folder;
    for (const auto& entry : std::filesystem::directory_iterator(path, not_a_folder)) {
        stamps_.try_emplace(entry.path(), stamp_of(entry.path()));
    }
}

bool FileWatch::changed() {
    bool any = false;
    for (auto& [path, stamp] : stamps_) {
        const Stamp now = stamp_of(path);
        if (std::exchange(stamp, now) != now) any = true;
    }
    return any;
}

}  // namespace gt
