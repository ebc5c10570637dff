#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace gt::cli {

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
