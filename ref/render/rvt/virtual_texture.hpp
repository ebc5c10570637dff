#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <shared_mutex>
#include <vector>

#include "image/image.hpp"
#include "render/rvt/page_grid.hpp"
#include "render/rvt/page_storage.hpp"

namespace gt {

/// Draws one block of a page: the terrain's height alone, or its surface too.
template <class Value>
using BlockPainter =
    std::function<void(const Camera& page, Pixel corner, bool surface, WrittenBlock<Value>& block)>;

/// A volume's page table and pages. A block of a page is drawn when it is first read, from any thread:
/// a cliff's foot touches a thin strip of each page, and its top needs only heights.
template <class Value>
class VirtualTexture {
public:
    /// Owns its block once one is set. Two threads may draw the same block; they get the same values, and one
    /// is kept.
    template <std::size_t N>
    struct Slot {
        std::atomic<const Block<Value, N>*> block{nullptr};
        ~Slot() { delete block.load(); }
    };

    struct Page {
        Camera camera;
        std::vector<Slot<1>> heights;
        std::vector<Slot<surface_channels>> surfaces;
    };

    VirtualTexture(const Volume& volume, Space space, Faults faults, const Tolerances& device,
                   BlockPainter<Value> painter);

    const PageGrid& grid() const { return grid_; }
    const Tolerances& device() const { return device_; }

    /// Levels finer than this did not fit in the pool. A device's feedback may differ from ours, hence a
    /// range.
    Interval<double> finest_level() const { return finest_level_; }
    void set_finest_level(const Interval<double>& level) { finest_level_ = level; }

    Page& page(const PageId& id);
    int pages_drawn() const { return static_cast<int>(table_.size()); }

    /// N is 1 for the height and surface_channels for the rest; x and y count from the border's corner.
    template <std::size_t N>
    const std::array<Value, N>& texel(Page& page, int x, int y) {
        const auto index = static_cast<std::size_t>(y / block_side * blocks_across_ + x / block_side);
        Slot<N>* slot = nullptr;
        if constexpr (N == 1) {
            slot = &page.heights[index];
        } else {
            slot = &page.surfaces[index];
        }
        const Block<Value, N>* block = slot->block.load(std::memory_order_acquire);
        if (block == nullptr) block = draw(page, {x - x % block_side, y - y % block_side}, *slot);
        return (*block)[y % block_side * block_side + x % block_side];
    }

private:
    const Block<Value, 1>* draw(const Page& page, Pixel corner, Slot<1>& slot);
    const Block<Value, surface_channels>* draw(const Page& page, Pixel corner, Slot<surface_channels>& slot);
    WrittenBlock<Value> paint(const Page& page, Pixel corner, bool surface) const;

    PageGrid grid_;
    Space space_;
    Faults faults_;
    Tolerances device_;
    BlockPainter<Value> painter_;
    int blocks_across_;
    Interval<double> finest_level_ = 0.0;
    std::shared_mutex mutex_;
    std::map<PageId, Page> table_;
};

extern template class VirtualTexture<double>;
extern template class VirtualTexture<Interval<double>>;

}  // namespace gt
