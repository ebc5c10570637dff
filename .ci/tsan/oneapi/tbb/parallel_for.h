// Stands in for oneTBB's loops in the tsan preset. ThreadSanitizer cannot see how an uninstrumented libtbb
// orders its tasks, and suppressing those reports would hide real races too. Plain threads need no
// suppression.
#pragma once

#include <future>
#include <vector>

namespace tbb {

/// Neighbouring steps go to different threads, and nothing orders them before the end of the loop.
template <class Index, class Body>
void parallel_for(Index first, Index last, Index step, const Body& body) {
    constexpr Index threads = 4;
    std::vector<std::future<void>> shares;
    for (Index start = first; start < last && shares.size() < threads; start += step) {
        shares.push_back(std::async(std::launch::async, [&, start] {
            for (Index i = start; i < last; i += threads * step) body(i);
        }));
    }
    for (std::future<void>& share : shares) share.get();
}

template <class Index, class Body>
void parallel_for(Index first, Index last, const Body& body) {
    parallel_for(first, last, Index{1}, body);
}

}  // namespace tbb
