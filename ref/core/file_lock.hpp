#pragma once

#include <filesystem>

namespace gt {

/// Waits until no other process holds a lock of this name, and holds it while it lives. The system lets go of
/// a killed process's lock; its file stays until the next holder removes it.
class FileLock {
public:
    /// Throws std::filesystem::filesystem_error if the file cannot be made or locked.
    explicit FileLock(std::filesystem::path file);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

private:
    std::filesystem::path file_;
    int descriptor_ = -1;
};

}  // namespace gt
