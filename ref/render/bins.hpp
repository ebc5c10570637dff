#pragma once

#include <span>
#include <vector>

#include "render/geometry.hpp"

namespace gt {

/// A frame cut into tiles, each with the triangles that may show in it.
class Bins {
public:
    /// Only the listed pixels are wanted, or all if there are none.
    Bins(const Geometry& geometry, const Projection& projection, std::span<const Pixel> pixels);

    std::size_t size() const { return tiles_.size(); }
    const Tile& tile(std::size_t index) const { return tiles_[index]; }
    std::size_t index_of(Pixel pixel) const {
        return static_cast<std::size_t>(pixel.y / tile_side * across_ + pixel.x / tile_side);
    }

    /// In drawing order.
    std::span<const std::uint32_t> triangles(std::size_t index) const {
        return std::span(ids_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
    }

private:
    struct Entry {
        std::uint32_t tile, id;
    };

    void enter(const ScreenTriangle& triangle, std::vector<Entry>& entries) const;
    void enter_terrain(const Geometry& geometry, const Projection& projection, int first_row, int end_row,
                       std::vector<Entry>& entries) const;
    void enter_meshes(const Geometry& geometry, const Projection& projection, std::uint32_t first,
                      std::uint32_t end, std::vector<Entry>& entries) const;
    void sort_by_tile(const std::vector<std::vector<Entry>>& jobs);

    Rect frame_;
    int across_;
    std::vector<Tile> tiles_;
    std::vector<std::size_t> starts_;
    std::vector<std::uint32_t> ids_;
};

}  // namespace gt
