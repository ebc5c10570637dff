#pragma once

#include <filesystem>
#include <memory>

#include "core/file_lock.hpp"

/// Each takes away what an earlier run of ours wrote at a path, which may be empty, and leaves anything else
/// alone.
namespace gt {

/// Runs that write to one folder take turns. This waits for ours, which lasts as long as the lock.
std::unique_ptr<FileLock> wait_for_report_folder(const std::filesystem::path& folder);

/// A report's result.json alone.
void withdraw_result(const std::filesystem::path& folder);

/// Its page then says that the run did not finish.
void withdraw_report(const std::filesystem::path& folder);
void withdraw_bench_page(const std::filesystem::path& folder);

/// The same, for a caller whose turn it is.
void remove_bench_page(const std::filesystem::path& folder);

/// JUnit XML or a Markdown summary.
void withdraw_summary(const std::filesystem::path& file);

}  // namespace gt
