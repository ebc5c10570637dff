#include "render/rvt/virtual_texture.hpp"

#include <mutex>

namespace gt {
namespace {

template <class Stored>
const Stored* publish(std::atomic<const Stored*>& slot, const Stored& values) {
    auto block = std::make_unique<const Stored>(values);
    const Stored* earlier = nullptr;
    return slot.compare_exchange_strong(earlier, block.get()) ? block.release() : earlier;
}

}  // namespace

template <class Value>
VirtualTexture<Value>::VirtualTexture(const Volume& volume, Space space, Faults faults,
                                      const Tolerances& device, BlockPainter<Value> painter)
    : grid_(volume),
      space_(space),
      faults_(faults),
      device_(device),
      painter_(std::move(painter)),
      blocks_across_((grid_.page_side() + block_side - 1) / block_side) {}

template <class Value>
typename VirtualTexture<Value>::Page& VirtualTexture<Value>::page(const PageId& id) {
    {
        const std::shared_lock reading(mutex_);
        if (const auto found = table_.find(id); found != table_.end()) return found->second;
    }
    const auto blocks = static_cast<std::size_t>(blocks_across_) * static_cast<std::size_t>(blocks_across_);
    Page fresh{grid_.camera(id, space_), std::vector<Slot<1>>(blocks),
               std::vector<Slot<surface_channels>>(blocks)};
    const std::scoped_lock writing(mutex_);
    return table_.try_emplace(id, std::move(fresh)).first->second;
}

template <class Value>
WrittenBlock<Value> VirtualTexture<Value>::paint(const Page& page, Pixel corner, bool surface) const {
    WrittenBlock<Value> written;
    painter_(page.camera, corner, surface, written);
    if (faults_.has(Fault::page_border_missing)) {
        const auto in_border = [&volume = grid_.volume()](int i) {
            return i < volume.border || i >= volume.border + volume.tile_size;
        };
        for (int i = 0; i < block_side * block_side; ++i) {
            if (in_border(corner.x + i % block_side) || in_border(corner.y + i / block_side))
                written[i].drawn = false;
        }
    }
    return written;
}

template <class Value>
const Block<Value, 1>* VirtualTexture<Value>::draw(const Page& page, Pixel corner, Slot<1>& slot) {
    return publish(slot.block, store_heights(paint(page, corner, false), grid_.volume(), faults_, device_));
}

template <class Value>
const Block<Value, surface_channels>* VirtualTexture<Value>::draw(const Page& page, Pixel corner,
                                                                  Slot<surface_channels>& slot) {
    return publish(slot.block, store_surfaces(paint(page, corner, true), grid_.volume(), faults_, device_));
}

template class VirtualTexture<double>;
template class VirtualTexture<Interval<double>>;

}  // namespace gt
