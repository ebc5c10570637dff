#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace gt {

/// Runs job(0) to job(count - 1) on oneTBB's threads. If several throw, the lowest index is the one heard,
/// so that a message does not depend on timing.
void for_each_index(int count, const std::function<void(int)>& job);

void run_together(std::initializer_list<std::function<void()>> jobs);

/// While this thread waits inside `job`, it takes on no outside work, which might want a lock that it holds.
void run_isolated(const std::function<void()>& job);

/// Makes each value once, however many threads ask for it.
template <class T>
class OnceCache {
public:
    std::shared_ptr<const T> get(const std::string& key,
                                 const std::function<std::shared_ptr<const T>()>& make) {
        Entry& entry = find(key);
        const std::scoped_lock lock(entry.mutex);
        if (!entry.value) run_isolated([&] { entry.value = make(); });
        return entry.value;
    }

private:
    struct Entry {
        std::mutex mutex;
        std::shared_ptr<const T> value;
    };

    Entry& find(const std::string& key) {
        const std::scoped_lock lock(mutex_);
        return entries_[key];
    }

    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

}  // namespace gt
