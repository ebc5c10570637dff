#pragma once

#include <deque>
#include <span>

#include "render/raster/cover.hpp"
#include "render/rvt/residency.hpp"
#include "scene/scene.hpp"

/// Which pages a frame asks for, and so which levels fit in the pool.
namespace gt {

/// False if the pool holds every page under the blending meshes; no feedback pass is needed then.
bool pool_may_overflow(const Scene& scene, const PageGrid& grid);

/// The pages that every correct device requests, and those that some may.
struct Feedback {
    explicit Feedback(std::span<const PageGrid> of);

    Interval<double> finest_level(std::size_t volume) const {
        return {static_cast<double>(sure[volume].finest_resident_level()),
                static_cast<double>(possible[volume].finest_resident_level())};
    }

    std::span<const PageGrid> grids;
    std::deque<PageRequests> sure, possible;
};

/// Turns one tile's lookups into requests.
class TileFeedback {
public:
    TileFeedback(Feedback& frame, const Rect& rect, const Cover& cover);

    template <class Value>
    void operator()(const Fragment& fragment, std::size_t volume, const PageLookup<Value>& lookup,
                    bool sure_of_volume) {
        const PageGrid& grid = frame_.grids[volume];
        const Interval<double> levels = grid.levels(lookup.lod);
        const PageId first = grid.page_at(static_cast<int>(levels.hi), as_interval(lookup.uv.x).lo,
                                          as_interval(lookup.uv.y).lo);
        const PageId last =
            grid.page_at(first.level, as_interval(lookup.uv.x).hi, as_interval(lookup.uv.y).hi);
        // Any finer page that it may ask for has this one as an ancestor.
        if (sure_of_volume && first == last && rivals_[index(fragment)] == 1)
            request(frame_.sure[volume], first, last_sure_);
        grid.for_each_page(static_cast<int>(levels.lo), lookup.uv, [&](const PageId& page) {
            request(frame_.possible[volume], page, last_possible_);
        });
    }

private:
    using Request = std::pair<const PageRequests*, PageId>;

    std::size_t index(const Fragment& f) const {
        return static_cast<std::size_t>((f.y - rect_.top) * tile_side + f.x - rect_.left);
    }

    /// Skips a repeat of the last request, which spares the lock.
    static void request(PageRequests& requests, const PageId& page, Request& last) {
        if (last == Request{&requests, page}) return;
        last = {&requests, page};
        requests.request(page);
    }

    Feedback& frame_;
    Rect rect_;
    std::array<int, std::size_t{tile_side} * tile_side> rivals_{};
    Request last_sure_, last_possible_;
};

}  // namespace gt
