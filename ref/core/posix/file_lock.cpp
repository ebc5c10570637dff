#include "core/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace gt {
namespace {

/// False if the last holder removed the file while we waited for it.
bool is_still_named(int descriptor, const std::filesystem::path& file) {
    struct stat held {};
    struct stat named {};
    return fstat(descriptor, &held) == 0 && stat(file.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace

FileLock::FileLock(std::filesystem::path file) : file_(std::move(file)) {
    while (true) {
        descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        const bool locked = descriptor_ >= 0 && flock(descriptor_, LOCK_EX) == 0;
        const std::error_code cause(errno, std::generic_category());
        if (locked && is_still_named(descriptor_, file_)) return;
        if (descriptor_ >= 0) close(descriptor_);
        if (!locked) throw std::filesystem::filesystem_error("cannot lock", file_, cause);
    }
}

FileLock::~FileLock() {
    unlink(file_.c_str());
    close(descriptor_);
}

}  // namespace gt
