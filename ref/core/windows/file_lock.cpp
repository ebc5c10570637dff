#include "core/file_lock.hpp"

#include <io.h>
#include <windows.h>

#include <system_error>
#include <utility>

namespace gt {

// The lock is the file itself, shared with nobody and deleted when closed.
FileLock::FileLock(std::filesystem::path file) : file_(std::move(file)) {
    constexpr int most_denials = 40;  // Access is denied while the last holder's file is being deleted.
    for (int denials = 0;; Sleep(50)) {
        const HANDLE held = CreateFileW(file_.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                        FILE_FLAG_DELETE_ON_CLOSE, nullptr);
        if (held != INVALID_HANDLE_VALUE) {
            descriptor_ = _open_osfhandle(reinterpret_cast<std::intptr_t>(held), 0);
            return;
        }
        const DWORD cause = GetLastError();
        if (cause == ERROR_SHARING_VIOLATION || (cause == ERROR_ACCESS_DENIED && ++denials < most_denials))
            continue;
        throw std::filesystem::filesystem_error("cannot lock", file_,
                                                {static_cast<int>(cause), std::system_category()});
    }
}

FileLock::~FileLock() { _close(descriptor_); }

}  // namespace gt
