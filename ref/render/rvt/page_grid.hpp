#pragma once

#include <algorithm>
#include <compare>

#include "core/math/interval.hpp"
#include "scene/camera.hpp"
#include "scene/space.hpp"
#include "scene/volume.hpp"

namespace gt {

struct PageId {
    int level = 0, column = 0, row = 0;

    auto operator<=>(const PageId&) const = default;
};

/// Where a pixel reads a volume.
template <class Value>
struct PageLookup {
    Vec2<Value> uv;
    Value lod;
};

/// How a volume is cut into pages. See docs/rvt-blend.md.
class PageGrid {
public:
    explicit PageGrid(const Volume& volume);

    const Volume& volume() const { return volume_; }
    int top_level() const { return top_level_; }
    int columns(int level) const { return std::max(columns_ >> level, 1); }
    int rows(int level) const { return std::max(rows_ >> level, 1); }
    int page_side() const { return volume_.tile_size + 2 * volume_.border; }

    /// Texels across the whole volume.
    Vec2d resolution(int level) const {
        return {1.0 * columns(level) * volume_.tile_size, 1.0 * rows(level) * volume_.tile_size};
    }

    /// A step over the ground as a step in (u, v).
    template <class Real>
    Vec2<Real> uv_step(const Vec3<Real, Ground>& step) const {
        return {step.x * u_axis_.x + step.y * u_axis_.y, step.x * v_axis_.x + step.y * v_axis_.y};
    }

    template <class Real>
    Vec2<Real> uv(const Vec3<Real, Ground>& position) const {
        return uv_step(position - broadcast<Real>(volume_.origin));
    }

    /// The levels that a LOD asks for: the nearest, or for a range of LODs a range.
    template <class Value>
    Interval<double> levels(const Value& lod) const {
        const double slack = (volume_.stochastic_level ? 0.5 : 0.0) + volume_.level_noise;
        return as_interval(clamp(floor(give_or_take(lod, slack) + 0.5), 0, top_level_));
    }

    PageId page_at(int level, double u, double v) const {
        return {level, static_cast<int>(clamp(u * columns(level), 0, columns(level) - 1)),
                static_cast<int>(clamp(v * rows(level), 0, rows(level) - 1))};
    }

    /// Calls visit(page) for each page that a box of coordinates touches.
    template <class Value, class Visit>
    void for_each_page(int level, const Vec2<Value>& uv, const Visit& visit) const {
        const PageId first = page_at(level, as_interval(uv.x).lo, as_interval(uv.y).lo);
        const PageId last = page_at(level, as_interval(uv.x).hi, as_interval(uv.y).hi);
        for (int row = first.row; row <= last.row; ++row) {
            for (int column = first.column; column <= last.column; ++column)
                visit(PageId{level, column, row});
        }
    }

    /// Looks straight down on a page with its border, one pixel a texel.
    Camera camera(const PageId& page, Space space) const;

private:
    Volume volume_;
    Vec2d u_axis_, v_axis_;  // Divided by the volume's size.
    int columns_ = 1, rows_ = 1, top_level_ = 0;
};

}  // namespace gt
