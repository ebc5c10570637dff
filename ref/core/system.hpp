#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

/// What differs between operating systems. This, file_lock.hpp and shell.hpp are defined in posix/ and
/// windows/.
namespace gt {

bool is_terminal(std::FILE* stream);

/// Writes UTF-8 and flushes it. A failure sets the stream's error flag.
void write_stream(std::FILE* stream, std::string_view text);

/// Renames a file or a folder. A file at `to` is replaced in one step.
std::error_code rename_over(const std::filesystem::path& from, const std::filesystem::path& to);

/// Swaps two folders in one step. False, with nothing done, where the system or the file system cannot.
bool exchange_folders(const std::filesystem::path& a, const std::filesystem::path& b);

/// Runs a program, found along PATH, with no shell. What it prints goes to standard error. The caller looks
/// for its results; one that cannot be started leaves none.
void run_and_wait(std::vector<std::string> words);

/// For this process and those that it starts.
void set_environment(const char* name, const char* value);

/// Sends Ctrl-C and requests to terminate to a signal handler.
void catch_interrupts(void (*handler)(int signal));

/// What main() returns, as its last act. Where tidying up could hang, this ends the process itself.
int leave_main(int status);

/// Ends the process as that signal would have, had it not been caught.
[[noreturn]] void end_by_signal(int signal);

/// For a socket about to listen: no other may share its port, and a port just closed is free again.
void keep_port_to_ourselves(std::uintptr_t socket);

}  // namespace gt
