#pragma once

#include "core/math/probe.hpp"
#include "render/rvt/virtual_texture.hpp"

namespace gt {

/// Samples a virtual texture, one pixel at a time. It remembers its last page, so each thread has its own.
template <class Value>
class PageReader {
public:
    explicit PageReader(VirtualTexture<Value>& texture) : texture_(texture) {}

    /// In world units.
    Value height(const PageLookup<Value>& lookup);

    /// Linear R, G and B, the normal's (x + 1) / 2 and (y + 1) / 2, roughness, and over a half if z is
    /// positive.
    std::array<Value, surface_channels> surface(const PageLookup<Value>& lookup);

    /// Reports the page, its level and the nearest texel, as stored and as decoded.
    void trace(const PageLookup<double>& lookup, const Probe& probe);

private:
    template <std::size_t N>
    std::array<Value, N> filter(const PageLookup<Value>& lookup, const std::array<double, N>& errors);

    template <class Coordinate>
    Vec2<Coordinate> texel_position(const PageId& id, const Vec2<Coordinate>& uv) const;

    VirtualTexture<Value>& texture_;
    PageId last_id_{-1};
    typename VirtualTexture<Value>::Page* last_page_ = nullptr;
};

extern template class PageReader<double>;
extern template class PageReader<Interval<double>>;

}  // namespace gt
