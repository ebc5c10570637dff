#include "core/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>

namespace gt {

void for_each_index(int count, const std::function<void(int)>& job) {
    std::mutex mutex;
    std::atomic<int> first_failed = count;
    std::exception_ptr error;
    tbb::parallel_for(0, count, [&](int index) {
        if (index > first_failed) return;
        try {
            job(index);
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (index < first_failed) {
                first_failed = index;
                error = std::current_exception();
            }
        }
    });
    if (error) std::rethrow_exception(error);
}

void run_together(std::initializer_list<std::function<void()>> jobs) {
    for_each_index(static_cast<int>(jobs.size()), [&](int index) { jobs.begin()[index](); });
}

void run_isolated(const std::function<void()>& job) { tbb::this_task_arena::isolate(job); }

}  // namespace gt
