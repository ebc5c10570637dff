#include "judge/golden/folder_swap.hpp"

#include <fmt/core.h>

#include <optional>

#include "core/error.hpp"
#include "core/file_lock.hpp"
#include "core/files.hpp"
#include "core/system.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

fs::path hidden_sibling(const fs::path& folder, std::string_view suffix) {
    return folder.parent_path() / path_from_utf8(fmt::format(".{}.{}", to_utf8(folder.filename()), suffix));
}

void move_folder(const fs::path& from, const fs::path& to) {
    if (const std::error_code error = rename_over(from, to))
        throw fs::filesystem_error("cannot move", from, error);
}

/// Windows removes neither a read-only file, as version control may leave a golden's, nor one that is open.
/// What stays is tried again at the next replacement.
void remove_folder(const fs::path& folder) {
    std::error_code error;
    fs::remove_all(folder, error);
    if (!error) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
        fs::permissions(entry, fs::perms::owner_write, fs::perm_options::add, error);
    fs::remove_all(folder, error);
}

void fill_and_swap(const fs::path& folder, const fs::path& fresh,
                   const std::function<void(const fs::path&)>& fill) {
    const fs::path aside = hidden_sibling(folder, "old");
    if (current_folder(folder) == aside) move_folder(aside, folder);
    remove_folder(aside);
    fs::remove_all(fresh);
    fs::create_directories(fresh);
    fill(fresh);
    if (exchange_folders(fresh, folder)) return;
    if (fs::exists(folder)) move_folder(folder, aside);
    move_folder(fresh, folder);
    remove_folder(aside);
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
