#include "render/rvt/residency.hpp"

#include <iterator>

namespace gt {

void PageRequests::request(PageId page) {
    const std::scoped_lock lock(mutex_);
    while (page.level <= grid_.top_level() && pages_.insert(page).second) {
        page = {page.level + 1, page.column / 2, page.row / 2};
    }
}

int PageRequests::finest_resident_level() const {
    const int pool = grid_.volume().pool;
    if (std::ssize(pages_) <= pool) return 0;
    return std::next(pages_.rbegin(), pool)->level + 1;  // The first page that does not fit spoils its level.
}

}  // namespace gt
