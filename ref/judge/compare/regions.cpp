#include "judge/compare/regions.hpp"

#include <algorithm>
#include <tuple>

// Row by row: each run of failing pixels joins the regions that it touches in the row above. A region that
// nothing joins is finished, so memory grows with the width alone.
namespace gt {
namespace {

struct PixelRun {
    int begin = 0;
    int end = 0;
    std::size_t region = 0;
};

Region region_of_run(const float* row, int y, int begin, int end) {
    Region region{{begin, y}, end - begin, 1, end - begin, {begin, y}, row[begin], 0};
    for (int x = begin; x < end; ++x) {
        region.sum += row[x];
        if (row[x] > region.max) {
            region.max = row[x];
            region.worst.x = x;
        }
    }
    return region;
}

void absorb(Region& into, const Region& other) {
    const int right = std::max(into.corner.x + into.width, other.corner.x + other.width);
    const int bottom = std::max(into.corner.y + into.height, other.corner.y + other.height);
    into.corner = {std::min(into.corner.x, other.corner.x), std::min(into.corner.y, other.corner.y)};
    into.width = right - into.corner.x;
    into.height = bottom - into.corner.y;
    into.pixels += other.pixels;
    into.sum += other.sum;
    if (std::tuple(-other.max, other.worst.y, other.worst.x) <
        std::tuple(-into.max, into.worst.y, into.worst.x)) {
        into.max = other.max;
        into.worst = other.worst;
    }
}

class RegionSweep {
public:
    RegionSweep(RegionOrder order, std::size_t count) : order_(order), count_(count) {}

    /// Runs of one row come left to right.
    void add_run(const Region& run) {
        const PixelRun added{run.corner.x, run.corner.x + run.width, open_.size()};
        open_.push_back(run);
        parent_.push_back(added.region);
        while (next_above_ < above_.size() && above_[next_above_].end < added.begin) ++next_above_;
        for (std::size_t i = next_above_; i < above_.size() && above_[i].begin <= added.end; ++i) {
            const std::size_t into = root(above_[i].region);
            const std::size_t from = root(added.region);
            if (into == from) continue;
            absorb(open_[into], open_[from]);
            parent_[from] = into;
        }
        current_.push_back(added);
    }

    void end_row() {
        constexpr std::size_t not_carried = ~std::size_t{0};
        std::vector<std::size_t> moved(open_.size(), not_carried);
        std::vector<Region> carried;
        for (PixelRun& run : current_) {
            const std::size_t old = root(run.region);
            if (moved[old] == not_carried) {
                moved[old] = carried.size();
                carried.push_back(open_[old]);
            }
            run.region = moved[old];
        }
        for (std::size_t i = 0; i < open_.size(); ++i) {
            if (parent_[i] == i && moved[i] == not_carried) rank(open_[i]);
        }
        open_ = std::move(carried);
        parent_.resize(open_.size());
        for (std::size_t i = 0; i < parent_.size(); ++i) parent_[i] = i;
        above_.swap(current_);
        current_.clear();
        next_above_ = 0;
    }

    std::vector<Region> finish() {
        end_row();
        trim();
        return std::move(best_);
    }

private:
    std::size_t root(std::size_t region) {
        while (parent_[region] != region) region = parent_[region] = parent_[parent_[region]];
        return region;
    }

    void rank(const Region& region) {
        best_.push_back(region);
        if (best_.size() / 2 > std::max<std::size_t>(count_, 512)) trim();
    }

    void trim() {
        const auto key = [&](const Region& r) {
            const auto size = static_cast<double>(r.pixels);
            return std::tuple(order_ == RegionOrder::largest ? -size : -r.sum, -size, -r.max, r.worst.y,
                              r.worst.x);
        };
        const std::size_t kept = std::min(count_, best_.size());
        std::ranges::partial_sort(best_, best_.begin() + static_cast<std::ptrdiff_t>(kept), {}, key);
        best_.resize(kept);
    }

    RegionOrder order_;
    std::size_t count_;
    std::vector<Region> open_, best_;
    std::vector<std::size_t> parent_;  // For each open region, the one that absorbed it, or itself.
    std::vector<PixelRun> above_, current_;
    std::size_t next_above_ = 0;
};

}  // namespace

std::vector<Region> find_regions(const Plane& errors, int width, double tolerance, RegionOrder order,
                                 std::size_t count) {
    RegionSweep sweep(order, count);
    int y = 0;
    for (std::size_t start = 0; start < errors.size(); start += width, ++y) {
        const float* row = &errors[start];
        for (int x = 0; x < width; ++x) {
            const int begin = x;
            while (x < width && row[x] > tolerance) ++x;
            if (x > begin) sweep.add_run(region_of_run(row, y, begin, x));
        }
        sweep.end_row();
    }
    return sweep.finish();
}

}  // namespace gt
