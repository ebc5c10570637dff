#pragma once

namespace tbb {

/// The loops here always use their own threads, so an arena limits nothing.
struct task_arena {
    explicit task_arena(int /*threads*/) {}
    auto execute(const auto& job) const { return job(); }
};

namespace this_task_arena {

/// A plain thread takes up no other work while it waits.
void isolate(const auto& job) { job(); }

}  // namespace this_task_arena
}  // namespace tbb
