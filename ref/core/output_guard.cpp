#include "core/output_guard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include <functional>
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/system.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

/// Files, by whatever name: through links, or in another letter case.
class FileSet {
public:
    void add(const fs::path& file) {
        if (const std::optional<Stamp> stamp = stamp_of(file)) files_[*stamp].insert(fs::absolute(file));
    }

    bool holds(const fs::path& file) const {
        const std::optional<Stamp> stamp = stamp_of(file);
        const auto alike = stamp ? files_.find(*stamp) : files_.end();
        return alike != files_.end() &&
               std::ranges::any_of(alike->second, std::bind_front(is_same_file, file));
    }

private:
    using Stamp = std::pair<std::uintmax_t, fs::file_time_type>;  // Few files share one.

    static std::optional<Stamp> stamp_of(const fs::path& file) {
        std::error_code no_file;
        const std::uintmax_t size = fs::file_size(file, no_file);
        if (no_file) return std::nullopt;
        return Stamp{size, fs::last_write_time(file, no_file)};
    }

    std::map<Stamp, std::set<fs::path>> files_;
};

struct Ledger {
    FileSet inputs;
    FileSet to_replace;
    std::map<fs::path, fs::path> waiting;  // Each file to replace, and its replacement.
    std::set<fs::path> own_files;          // They held nothing of the user's when the run began.
    std::set<fs::path> new_folders;
    std::string refusal;
};

std::recursive_mutex ledger_mutex;
std::optional<Ledger> ledger;
thread_local bool reads_earlier_output = false;

fs::path real_name(const fs::path& file) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(file), error);
    return error ? fs::absolute(file) : real;
}

[[noreturn]] void refuse_input(const fs::path& file) {
    refuse_to_write(fmt::format(
        "{}: this run reads the file, and would overwrite it; give the output another place", to_utf8(file)));
}

/// An empty file has nothing to lose, and may stand for a stream, as a CI job's summary does.
bool holds_data(const fs::path& file) {
    std::error_code no_file;
    return fs::file_size(file, no_file) > 0 && !no_file;
}

}  // namespace

OutputGuard::OutputGuard() {
    const std::scoped_lock lock(ledger_mutex);
    ledger.emplace();
}

OutputGuard::~OutputGuard() {
    drop_replacements();
    const std::scoped_lock lock(ledger_mutex);
    ledger.reset();
}

void commit_replacements() {
    without_interruption([] {
        const std::scoped_lock lock(ledger_mutex);
        if (!ledger) return;
        if (!ledger->refusal.empty()) throw InputError(ledger->refusal);
        while (!ledger->waiting.empty()) {
            const auto& [file, replacement] = *ledger->waiting.begin();
            if (const std::error_code error = rename_over(replacement, file))
                throw InputError(fmt::format("{}: cannot write: {}", to_utf8(file), error.message()));
            ledger->waiting.erase(ledger->waiting.begin());
        }
    });
}

std::size_t drop_replacements() {
    const std::scoped_lock lock(ledger_mutex);
    if (!ledger) return 0;
    const Ledger ended = std::exchange(*ledger, {});
    std::error_code ignored;
    for (const auto& [file, replacement] : ended.waiting) fs::remove(replacement, ignored);
    if (ended.refusal.empty()) return ended.waiting.size();

    for (const fs::path& file : ended.own_files) fs::remove(file, ignored);
    // The deepest first. One that is not empty stays.
    std::for_each(ended.new_folders.rbegin(), ended.new_folders.rend(),
                  [&](const fs::path& folder) { fs::remove(folder, ignored); });
    return 0;
}

void note_input(const fs::path& file) {
    const std::scoped_lock lock(ledger_mutex);
    if (!ledger || reads_earlier_output) return;
    if (ledger->to_replace.holds(file)) refuse_input(file);
    if (!ledger->own_files.contains(real_name(file))) ledger->inputs.add(file);
}

void reading_earlier_output(const std::function<void()>& read) {
    struct Restore {
        bool before = std::exchange(reads_earlier_output, true);
        ~Restore() { reads_earlier_output = before; }
    };
    const Restore restore;
    read();
}

void refuse_to_write(const std::string& message) {
    const std::scoped_lock lock(ledger_mutex);
    if (!ledger) throw InputError(message);
    if (ledger->refusal.empty()) ledger->refusal = message + ". Nothing was written";
    throw InputError(ledger->refusal);
}

void refuse_if_taken(const fs::path& file, std::string_view cause) {
    if (holds_data(file)) refuse_to_write(fmt::format("{} {}", to_utf8(file), cause));
}

void refuse_if_input(const fs::path& file) {
    const std::scoped_lock lock(ledger_mutex);
    if (!ledger) return;
    if (!ledger->refusal.empty()) throw InputError(ledger->refusal);
    if (ledger->inputs.holds(file)) refuse_input(file);
}

void claim_output(const fs::path& file) {
    const std::scoped_lock lock(ledger_mutex);
    refuse_if_input(file);
    if (ledger) ledger->own_files.insert(real_name(file));
}

std::error_code make_output_folder(const fs::path& folder) {
    const std::scoped_lock lock(ledger_mutex);
    std::error_code error;
    if (folder.empty() || fs::is_directory(folder, error)) return {};
    for (fs::path above = real_name(folder); ledger && above.has_relative_path() && !fs::exists(above, error);
         above = above.parent_path()) {
        ledger->new_folders.insert(above);
    }
    fs::create_directories(folder, error);
    return error;
}

std::error_code place_output(const fs::path& written, const fs::path& file) {
    const std::scoped_lock lock(ledger_mutex);
    if (!ledger) return rename_over(written, file);
    refuse_if_input(file);
    const fs::path real = real_name(file);
    std::error_code ignored;
    if (!fs::exists(real, ignored)) ledger->own_files.insert(real);
    if (ledger->own_files.contains(real) || !holds_data(real)) return rename_over(written, file);

    ledger->to_replace.add(real);
    const fs::path earlier = std::exchange(ledger->waiting[real], fs::absolute(written));
    if (!earlier.empty()) fs::remove(earlier, ignored);
    return {};
}

}  // namespace gt
