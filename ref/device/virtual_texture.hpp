#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "device/page_pool.hpp"
#include "device/view.hpp"
#include "scene/space.hpp"
#include "scene/volume.hpp"

namespace gt::gl {

struct Page {
    int level = 0;
    int x = 0;
    int y = 0;
};

/// One volume's page grid, page table and pool.
class VirtualTexture {
public:
    VirtualTexture(const Volume& volume, Space space, int index);

    /// u and v, each from 0 to 1 across the volume.
    const std::array<Plane3, 2>& coordinates() const { return coordinates_; }

    int page_side() const { return volume_.tile_size + 2 * volume_.border; }
    int border() const { return volume_.border; }

    /// Evicts everything, then admits what the feedback buffer asks for and its ancestors: whole levels,
    /// coarsest first, while they fit. Page i of the result has slot i, and is yet to be drawn.
    std::vector<Page> admit(std::span<const std::uint32_t> feedback);

    /// From above, borders included.
    View view_of(const Page& page) const;

    const PagePool& pool() const { return pool_; }
    const Uniforms& uniforms() const { return uniforms_; }

private:
    int columns(int level) const;
    int rows(int level) const;
    void write_table(const std::vector<Page>& resident) const;

    Volume volume_;
    Space space_;
    int index_;
    std::array<Plane3, 2> coordinates_;
    int top_level_;
    Object table_{Kind::texture};
    PagePool pool_;
    Uniforms uniforms_;
};

}  // namespace gt::gl
