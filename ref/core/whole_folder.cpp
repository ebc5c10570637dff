#include "core/whole_folder.hpp"

#include <fmt/core.h>

#include <optional>
#include <stdexcept>

#include "core/error.hpp"
#include "core/file_lock.hpp"
#include "core/files.hpp"
#include "core/output_guard.hpp"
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

void fill_and_swap(const fs::path& folder, const fs::path& fresh, const FillFolder& fill) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, absent))
        refuse_if_input(entry);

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

/// Runs `write` on a hidden folder beside `place`, with the lock on that place, and then removes the folder.
void write_beside(const fs::path& place, const FillFolder& write) {
    const fs::path fresh = hidden_sibling(place, "new");
    std::optional<FileLock> lock;
    std::error_code ignored;
    try {
        if (const std::error_code error = make_output_folder(place.parent_path()))
            throw fs::filesystem_error("cannot create", place, error);
        lock.emplace(hidden_sibling(place, "lock"));
        write(fresh);
    } catch (const fs::filesystem_error& error) {
        if (lock) fs::remove_all(fresh, ignored);
        throw InputError(fmt::format("{}: cannot write: {}", to_utf8(place), error.code().message()));
    } catch (...) {
        fs::remove_all(fresh, ignored);
        throw;
    }
    fs::remove_all(fresh, ignored);
}

/// The parts leave `ready` one by one. While it holds the last, those that it lacks are half an output.
void undo_adding(const fs::path& folder, const std::vector<fs::path>& parts, const fs::path& ready) {
    const bool unfinished = fs::exists(ready / parts.back());
    for (const fs::path& part : parts) {
        if (unfinished && !fs::exists(ready / part) && fs::exists(folder / part))
            move_folder(folder / part, ready / part);
    }
    fs::remove(ready / parts.back());
    fs::remove_all(ready);
}

void move_parts(const fs::path& folder, const std::vector<fs::path>& parts, const fs::path& ready) {
    try {
        for (const fs::path& part : parts) {
            fs::create_directories((folder / part).parent_path());
            move_folder(ready / part, folder / part);
        }
    } catch (const fs::filesystem_error&) {
        undo_adding(folder, parts, ready);
        throw;
    }
    fs::remove_all(ready);
}

}  // namespace

fs::path current_folder(const fs::path& folder) {
    const fs::path aside = hidden_sibling(folder, "old");
    return !fs::exists(folder) && fs::exists(aside) ? aside : folder;
}

void replace_folder(const fs::path& folder, const FillFolder& fill) {
    without_interruption(
        [&] { write_beside(folder, [&](const fs::path& fresh) { fill_and_swap(folder, fresh, fill); }); });
}

void add_to_folder(const fs::path& folder, const std::vector<fs::path>& parts, const FillFolder& fill) {
    const fs::path last = folder / parts.back();
    write_beside(last, [&](const fs::path& fresh) {
        const fs::path ready = hidden_sibling(last, "ready");
        undo_adding(folder, parts, ready);
        for (const fs::path& part : parts) {
            if (!fs::exists(fs::symlink_status(folder / part))) continue;
            refuse_to_write(
                fmt::format("{} is there already; remove it, or give the output another place or name",
                            to_utf8(folder / part)));
        }
        fs::remove_all(fresh);
        fs::create_directories(fresh);
        fill(fresh);
        for (const fs::path& part : parts) {
            if (!fs::exists(fresh / part)) throw std::logic_error(to_utf8(part) + " was not written");
        }
        without_interruption([&] {
            move_folder(fresh, ready);
            move_parts(folder, parts, ready);
        });
    });
}

}  // namespace gt
