#include "app/cli/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <mutex>

#include "core/files.hpp"
#include "core/output_guard.hpp"
#include "core/shell.hpp"
#include "core/system.hpp"

namespace gt::cli {
namespace {

std::mutex terminal_mutex;
std::size_t progress_width = 0;  // Of the progress line on the screen.

void replace_progress(const std::string& line) {
    if (progress_width > 0) write_stream(stderr, fmt::format("\r{:{}}\r", "", progress_width));
    write_stream(stderr, line);
    progress_width = line.size();
}

/// File names and file contents reach the terminal, and must not steer it.
void print_line(std::FILE* stream, std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
    if (!text.ends_with('\n')) text += '\n';
    const std::scoped_lock lock(terminal_mutex);
    replace_progress("");
    write_stream(stream, text);
}

}  // namespace

void Context::say(std::string_view text) const {
    if (!json) print_line(stdout, std::string(text));
}

void Context::say_json(std::string_view object) const {
    commit_replacements();
    if (json) print_line(stdout, std::string(object));
}

std::string Context::command_line(std::vector<std::string> words) const {
    words.insert(words.begin(), program);
    for (const std::string& text : overrides) words.insert(words.end(), {"--set", text});
    for (const std::filesystem::path& path : game_data) words.insert(words.end(), {"--game", to_utf8(path)});
    return shell_line(words);
}

void note(std::string_view text) { print_line(stderr, fmt::format("note: {}", text)); }

void print_error(std::string_view text) { print_line(stderr, fmt::format("error: {}", text)); }

std::function<void(double)> progress(const std::string& label, std::size_t index, std::size_t count) {
    if (!is_terminal(stderr)) return [](double) {};
    std::string title = count > 1 ? fmt::format("[{}/{}] {:.50}", index + 1, count, label) : label;
    std::ranges::replace_if(
        title, [](unsigned char c) { return c < ' '; }, '?');
    using Clock = std::chrono::steady_clock;
    auto show = [title, next = Clock::now()](double share) mutable {
        if (Clock::now() < next) return;
        next = Clock::now() + std::chrono::milliseconds(100);
        const std::scoped_lock lock(terminal_mutex);
        replace_progress(fmt::format("{} {:3.0f}%", title, 100 * share));
    };
    show(0);
    return show;
}

void clear_progress() {
    const std::scoped_lock lock(terminal_mutex);
    replace_progress("");
}

}  // namespace gt::cli
