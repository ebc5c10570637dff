#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>

/// A run never writes over a file that it reads. Commands need do nothing for that: core/files.hpp, through
/// which all reading and writing goes, tells the guard.
///
/// The last scene of a run may read what the first would replace. So a new file is written at once, but a
/// replacement waits under a hidden name until the run has read everything. A refusal takes both back.
namespace gt {

/// One at a time, for the whole process. Without one, as in the library, files are replaced at once.
class OutputGuard {
public:
    OutputGuard();
    ~OutputGuard();  // Calls drop_replacements.
    OutputGuard(const OutputGuard&) = delete;
    OutputGuard& operator=(const OutputGuard&) = delete;
};

/// The run has read everything: its replacements take their places. Throws a refusal again, if one was
/// caught.
void commit_replacements();

/// The run ends early, so what else it would have read is not known: the old files stay. Returns how many.
/// After a refusal, the run's new files go too.
std::size_t drop_replacements();

/// For an input that another library or program opens. Any other path is ignored.
void note_input(const std::filesystem::path& file);

/// What `read` reads on this thread is an earlier output, which the run may go on to replace.
void reading_earlier_output(const std::function<void()>& read);

/// Throws InputError, and makes the run take back all that it wrote. For a file that is someone else's.
[[noreturn]] void refuse_to_write(const std::string& message);

/// Refuses with "FILE `cause`", if the file is there and not empty.
void refuse_if_taken(const std::filesystem::path& file, std::string_view cause);

/// Refuses, if the run has read the file.
void refuse_if_input(const std::filesystem::path& file);

/// The caller knows the file for an earlier output of ours. Writing to it then replaces it at once.
void claim_output(const std::filesystem::path& file);

/// For core/files.cpp. Makes missing folders.
std::error_code make_output_folder(const std::filesystem::path& folder);

/// For core/files.cpp. Renames `written` to `file`, now or at commit_replacements.
std::error_code place_output(const std::filesystem::path& written, const std::filesystem::path& file);

}  // namespace gt
