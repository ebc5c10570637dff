#pragma once

#include <mutex>
#include <set>

#include "render/rvt/page_grid.hpp"

namespace gt {

/// The feedback of one frame: the pages its pixels ask for, with their ancestors.
class PageRequests {
public:
    explicit PageRequests(const PageGrid& grid) : grid_(grid) {}

    /// Safe from several threads.
    void request(PageId page);

    /// Whole levels enter the pool, coarsest first, while they fit. Finer ones fall back to this one.
    int finest_resident_level() const;

private:
    const PageGrid& grid_;
    std::mutex mutex_;
    std::set<PageId> pages_;
};

}  // namespace gt
