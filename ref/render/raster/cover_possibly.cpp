#include "core/math/few.hpp"
#include "render/raster/candidates.hpp"
#include "render/raster/cover_order.hpp"

namespace gt {
namespace {

class Candidates {
public:
    void start(const Tile& tile) {
        const auto pixels =
            static_cast<std::size_t>(tile.rect.width()) * static_cast<std::size_t>(tile.rect.height());
        all_.clear();
        first_.assign(pixels, -1);
        hidden_below_.assign(pixels, nowhere);
    }

    void add(int pixel, CoverCandidate candidate) {
        if (candidate.nearness.hi < hidden_below_[pixel]) return;
        if (candidate.close_edges == 0) {
            // Everything so far may lie behind this one; then forget it.
            const int first = first_[pixel];
            if (first >= 0 && all_[first].next < 0 && all_[first].nearness.hi < candidate.nearness.lo)
                first_[pixel] = -1;
            hidden_below_[pixel] = max(hidden_below_[pixel], candidate.nearness.lo);
        }
        candidate.next = first_[pixel];
        first_[pixel] = static_cast<std::int32_t>(all_.size());
        all_.push_back(candidate);
    }

    const CoverCandidate* sole(int pixel) const {
        const int first = first_[pixel];
        return first >= 0 && all_[first].next < 0 && all_[first].close_edges == 0 ? &all_[first] : nullptr;
    }

    /// The pixel's candidates, and the nearness below which something surely hides them.
    double collect(int pixel, std::vector<CoverCandidate>& list) const {
        list.clear();
        for (int i = first_[pixel]; i >= 0; i = all_[i].next) {
            if (all_[i].nearness.hi >= hidden_below_[pixel]) list.push_back(all_[i]);
        }
        return hidden_below_[pixel];
    }

private:
    std::vector<CoverCandidate> all_;
    std::vector<std::int32_t> first_;
    std::vector<double> hidden_below_;
};

void add_candidates(const Tile& tile, const Projection& projection, const Cover& cover, std::uint32_t index,
                    Winner winner, Candidates& candidates) {
    const ScreenTriangle& triangle = cover.triangles[index];
    const Rect box = intersect(triangle.pixel_box(), tile.rect);
    if (box.empty() || !tile.wants_any(box)) return;
    for_each_candidate(tile, box, projection, triangle, index, [&](int x, int y, CoverCandidate candidate) {
        if (cover.is_hole(x, y, index)) return;
        if (winner == Winner::last) candidate.nearness = Interval<double>(index);
        candidates.add((y - tile.rect.top) * tile.rect.width() + x - tile.rect.left, candidate);
    });
}

/// The candidate that lies across edge k of another, or -1.
int neighbour(const std::vector<CoverCandidate>& list, const Cover& cover, const CoverCandidate& of,
              std::size_t k) {
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (lies_across(cover.triangles[list[i].triangle], cover.triangles[of.triangle], k))
            return static_cast<int>(i);
    }
    return -1;
}

/// Rasterizers leave no cracks: if each close edge of a group of triangles leads to another in the group,
/// one of them covers the pixel. Gives the nearness that the best such group surely has.
double sealed_nearness(const std::vector<CoverCandidate>& list, const Cover& cover) {
    if (list.size() > most_paired) return nowhere;
    std::array<double, most_paired> sure{};
    std::array<Few<int, 3>, most_paired> across;
    for (std::size_t i = 0; i < list.size(); ++i) {
        sure[i] = list[i].nearness.lo;
        for (std::size_t k = 0; k < 3; ++k) {
            if ((list[i].close_edges >> k & 1U) != 0) across[i].push_back(neighbour(list, cover, list[i], k));
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (std::size_t i = 0; i < list.size(); ++i) {
            for (const int other : across[i]) {
                const double theirs = other < 0 ? nowhere : sure[other];
                changed = changed || theirs < sure[i];
                sure[i] = min(sure[i], theirs);
            }
        }
    }
    double best = nowhere;
    for (std::size_t i = 0; i < list.size(); ++i) best = max(best, sure[i]);
    return best;
}

}  // namespace

void cover_possibly(const Tile& tile, const Projection& projection, Cover& cover) {
    cover_possibly(tile, projection, Winner::nearest, cover);
}

void cover_possibly(const Tile& tile, const Projection& projection, Winner winner, Cover& cover) {
    thread_local Candidates thread_candidates;
    Candidates& candidates = thread_candidates;
    candidates.start(tile);
    for (std::uint32_t i = 0; i < cover.triangles.size(); ++i)
        add_candidates(tile, projection, cover, i, winner, candidates);

    cover.fragments.clear();
    cover.sky.clear();
    cover.unbounded.clear();
    std::vector<CoverCandidate> rivals;
    for_each_wanted(tile, [&](int x, int y, int pixel) {
        const Fragment here{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y)};
        const auto keep = [&](const CoverCandidate& c) {
            (c.unbounded ? cover.unbounded : cover.fragments).push_back({here.x, here.y, c.triangle});
        };
        if (const CoverCandidate* sole = candidates.sole(pixel)) return keep(*sole);
        double hidden_below = candidates.collect(pixel, rivals);
        if (rivals.size() > 1) hidden_below = max(hidden_below, sealed_nearness(rivals, cover));
        if (hidden_below == nowhere) cover.sky.push_back(here);
        for (const CoverCandidate& rival : rivals) {
            if (rival.nearness.hi >= hidden_below) keep(rival);
        }
    });
}

}  // namespace gt
