#include "judge/golden/folder_swap.hpp"

#include <fmt/core.h>

#include <optional>

#include "core/error.hpp"
#include "core/file_lock.hpp"
#include "core/files.hpp"

#ifdef __linux__
#include <fcntl.h>

#include <cstdio>
#endif

namespace gt {
namespace {

namespace fs = std::filesystem;

fs::path hidden_sibling(const fs::path& folder, std::string_view suffix) {
    return folder.parent_path() / path_from_utf8(fmt::format(".{}.{}", to_utf8(folder.filename()), suffix));
}

/// Swaps two folders in one step, where the system and the file system can.
bool exchange_folders([[maybe_unused]] const fs::path& a, [[maybe_unused]] const fs::path& b) {
#ifdef __linux__
    return renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
#else
    return false;
#endif
}

void fill_and_swap(const fs::path& folder, const fs::path& fresh,
                   const std::function<void(const fs::path&)>& fill) {
    const fs::path aside = hidden_sibling(folder, "old");
    if (current_folder(folder) == aside) fs::rename(aside, folder);
    fs::remove_all(aside);
    fs::remove_all(fresh);
    fs::create_directories(fresh);
    fill(fresh);
    if (exchange_folders(fresh, folder)) return;
    if (fs::exists(folder)) fs::rename(folder, aside);
    fs::rename(fresh, folder);
    fs::remove_all(aside);
}

}  // namespace

fs::path current_folder(const fs::path& folder) {
    const fs::path aside = hidden_sibling(folder, "old");
    return !fs::exists(folder) && fs::exists(aside) ? aside : folder;
}

void replace_folder(const fs::path& folder, const std::function<void(const fs::path&)>& fill) {
    const fs::path fresh = hidden_sibling(folder, "new");
    without_interruption([&] {
        std::string failure;
        std::optional<FileLock> lock;
        try {
            if (folder.has_parent_path()) fs::create_directories(folder.parent_path());
            lock.emplace(hidden_sibling(folder, "lock"));
            fill_and_swap(folder, fresh, fill);
        } catch (const fs::filesystem_error& error) {
            failure = fmt::format("{}: cannot write: {}", to_utf8(folder), error.code().message());
        } catch (const InputError& error) {
            failure = error.what();
        }
        std::error_code ignored;
        if (lock) fs::remove_all(fresh, ignored);
        if (!failure.empty()) throw InputError(failure);
    });
}

}  // namespace gt
