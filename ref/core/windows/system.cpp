#include "core/system.hpp"

#include <io.h>
#include <winsock2.h>

#include <csignal>
#include <cstdlib>

namespace gt {
namespace {

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

std::wstring to_utf16(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    wide.resize(
        static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

/// As the C runtime splits a command line: backslashes escape only when a quote follows them.
std::string quoted_argument(std::string_view word) {
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char c : word) {
        if (c == '"') text.append(backslashes + 1, '\\');
        backslashes = c == '\\' ? backslashes + 1 : 0;
        text += c;
    }
    return text.append(backslashes, '\\') + '"';
}

}  // namespace

// _isatty takes NUL for a terminal.
bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0;
}

// A console reads bytes in its own code page, which belongs to the shell.
void write_stream(std::FILE* stream, std::string_view text) {
    if (is_terminal(stream)) {
        const std::wstring wide = to_utf16(text);
        DWORD written = 0;
        WriteConsoleW(handle_of(stream), wide.data(), static_cast<DWORD>(wide.size()), &written, nullptr);
        return;
    }
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

// An open file can be neither replaced nor moved with its folder. A virus scanner opens each new one briefly.
std::error_code rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
    constexpr DWORD patience_ms = 2000;
    constexpr DWORD step_ms = 50;
    for (DWORD waited = 0; waited < patience_ms; waited += step_ms) {
        if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return {};
        const DWORD cause = GetLastError();
        // INVALID_FILE_ATTRIBUTES, for a name that is free, has every bit set.
        const DWORD there = GetFileAttributesW(to.c_str());
        const bool irreplaceable = there != INVALID_FILE_ATTRIBUTES &&
                                   (there & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) != 0;
        if (irreplaceable || (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION))
            return {static_cast<int>(cause), std::system_category()};
        Sleep(step_ms);
    }
    return {ERROR_SHARING_VIOLATION, std::system_category()};
}

bool exchange_folders(const std::filesystem::path& /*a*/, const std::filesystem::path& /*b*/) {
    return false;
}

void run_and_wait(std::vector<std::string> words) {
    std::string line;
    for (const std::string& word : words) line += quoted_argument(word) + ' ';
    std::wstring wide = to_utf16(line);
    STARTUPINFOW start{.cb = sizeof start,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = handle_of(stdin),
                       .hStdOutput = handle_of(stderr),
                       .hStdError = handle_of(stderr)};
    PROCESS_INFORMATION child{};
    if (CreateProcessW(nullptr, wide.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &child) ==
        0)
        return;
    WaitForSingleObject(child.hProcess, INFINITE);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
}

void set_environment(const char* name, const char* value) { _putenv_s(name, value); }

void catch_interrupts(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGBREAK, handler);
}

// An ordinary exit kills the other threads and then runs clean-up code, which may wait for a lock that one
// held.
int leave_main(int status) {
    std::fflush(nullptr);
    TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
    return status;
}

// raise() would exit with 3, which from us means that there is no device.
void end_by_signal(int /*signal*/) {
    TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT);
    std::abort();
}

void keep_port_to_ourselves(std::uintptr_t socket) {
    const BOOL on = TRUE;
    setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&on), sizeof on);
}

}  // namespace gt
