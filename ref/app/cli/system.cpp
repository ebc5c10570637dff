#include "app/cli/system.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "core/files.hpp"

#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace gt::cli {
namespace {

std::atomic<int> caught_signal{0};

void catch_signal(int number) { caught_signal = number; }

}  // namespace

bool stderr_is_terminal() {
#ifdef _WIN32
    return _isatty(2) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

void run_and_wait(std::vector<std::string> words) {
    const std::string program = words.at(0);
    std::vector<char*> arguments;
    for (std::string& word : words) {
#ifdef _WIN32
        word = '"' + word + '"';  // _spawnvp joins them with spaces.
#endif
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
#ifdef _WIN32
    _spawnvp(_P_WAIT, program.c_str(), arguments.data());
#else
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    while (error == 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
#endif
}

// A signal handler may do next to nothing, so a thread looks for the mark it leaves.
InterruptWatch::InterruptWatch(const std::function<void()>& last_words) {
    std::signal(SIGINT, catch_signal);
    std::signal(SIGTERM, catch_signal);
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN);  // A write past the file size limit then fails like any other.
#endif
    thread_ = std::thread([this, last_words] {
        std::unique_lock lock(mutex_);
        while (caught_signal == 0) {
            if (wake_.wait_for(lock, std::chrono::milliseconds(20), [this] { return done_; })) return;
        }
        stop_writing();
        last_words();
        const int number = caught_signal;
        std::signal(number, SIG_DFL);
        std::raise(number);
        std::_Exit(128 + number);  // A container's first process outlives its own signals.
    });
}

InterruptWatch::~InterruptWatch() {
    {
        const std::lock_guard lock(mutex_);
        done_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

}  // namespace gt::cli
