#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "app/report/entry.hpp"
#include "core/file_lock.hpp"

namespace gt {

/// How many bytes of exact pixel values a report may hold.
struct PixelBudget {
    std::uintmax_t every_layer = std::uintmax_t{256} << 20;  // Past this, an entry keeps its first layer.
    std::uintmax_t first_layer = std::uintmax_t{1} << 30;    // Past this, only its previews.
};

/// A folder whose index.html opens from disk with no network. Each entry is written as it is added, so
/// memory stays flat, and a run that is killed leaves a report that says it is unfinished. Reports to one
/// folder take turns, each from its making to `finish`.
class HtmlReport {
public:
    /// Replaces an earlier report in `folder` and leaves other files alone. `title` is "check", "diff", ...
    HtmlReport(std::filesystem::path folder, const std::string& title, PixelBudget budget = {});

    void add(const ReportEntry& entry);

    /// Copies in every entry of the report in `other`, a different folder.
    void merge(const std::filesystem::path& other);

    /// `notes` concern the whole run: stray captures, a missing shard. Each of `missing` names a part of
    /// the run that never came, and shows as a failure. Returns the page to open.
    std::filesystem::path finish(const std::vector<std::string>& notes = {},
                                 const std::vector<std::string>& missing = {});

    static bool exists_in(const std::filesystem::path& folder);

private:
    std::filesystem::path next_entry_folder() const;
    void list_entry(const std::string& line);

    std::filesystem::path folder_;
    std::unique_ptr<FileLock> turn_;
    PixelBudget budget_;
    std::uintmax_t pixel_bytes_ = 0;
    int entries_ = 0;
};

}  // namespace gt
