#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

/// What the program needs from the operating system.
namespace gt::cli {

bool stderr_is_terminal();

/// Runs a program, found along PATH, with no shell. What it prints goes to standard error. The caller looks
/// for its results; one that cannot be started leaves none.
void run_and_wait(std::vector<std::string> words);

/// While it lives, Ctrl-C or a request to terminate lets writes under way finish, calls `last_words` and
/// ends the program by that signal.
class InterruptWatch {
public:
    explicit InterruptWatch(const std::function<void()>& last_words);
    ~InterruptWatch();
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;

private:
    std::mutex mutex_;
    std::condition_variable wake_;
    bool done_ = false;
    std::thread thread_;
};

}  // namespace gt::cli
