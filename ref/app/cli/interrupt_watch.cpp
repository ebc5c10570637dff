#include "app/cli/interrupt_watch.hpp"

#include <atomic>

#include "core/files.hpp"
#include "core/system.hpp"

namespace gt::cli {
namespace {

std::atomic<int> caught_signal{0};

void catch_signal(int number) { caught_signal = number; }

}  // namespace

// A signal handler may do next to nothing, so a thread looks for the mark it leaves.
InterruptWatch::InterruptWatch(const std::function<void()>& last_words) {
    catch_interrupts(catch_signal);
    thread_ = std::thread([this, last_words] {
        std::unique_lock lock(mutex_);
        while (caught_signal == 0) {
            if (wake_.wait_for(lock, std::chrono::milliseconds(20), [this] { return done_; })) return;
        }
        stop_writing();
        last_words();
        end_by_signal(caught_signal);
    });
}

InterruptWatch::~InterruptWatch() {
    {
        const std::scoped_lock lock(mutex_);
        done_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

}  // namespace gt::cli
