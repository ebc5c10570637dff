#pragma once

#include <algorithm>

#include "render/draw/scene_shaders.hpp"

namespace gt {

/// What a tile's pixels see, in buffers that a thread keeps from tile to tile.
struct Workspace {
    Cover cover;
    std::vector<Attributes> attributes;
    std::vector<std::uint32_t> slot_of_triangle;  // In `attributes`.
    std::vector<int> owner_of_slot;
    std::vector<const ScreenTriangle*> triangle_of_slot;
    std::vector<Fragment> sorted;
    std::vector<std::uint32_t> ids;
    Shaded shaded, inner;

    // Where fragments are taken in order: each pixel of `rect`, with all its channels.
    Rect rect;
    std::vector<Interval<double>> composited;
    std::vector<Compositor::Held> held;

    /// Fills `cover` from the listed triangles.
    void find_cover(const Drawing& drawing, std::span<const std::uint32_t> listed,
                    const Projection& projection, const Tile& tile);
    void cut_holes(const Drawing& drawing, const Projection& projection, const Tile& tile);

    /// Fills `sorted`, and the attributes of its triangles.
    void sort_by_owner(const Drawing& drawing, std::span<const Fragment> fragments,
                       const Projection& projection);

    std::size_t pixel_of(int x, int y) const {
        return static_cast<std::size_t>(y - rect.top) * rect.width() + x - rect.left;
    }

    /// From a slot back to the index among the cover's triangles.
    std::uint32_t triangle_of(const Fragment& sorted_fragment) const {
        return static_cast<std::uint32_t>(triangle_of_slot[sorted_fragment.triangle] -
                                          cover.triangles.data());
    }

    Patch patch(const Drawing& drawing, const Projection& projection) const {
        return {&drawing.geometry, &projection, triangle_of_slot, attributes};
    }

    /// Calls visit(owner, fragments) for each run of `sorted`.
    template <class Visit>
    void for_each_owner(const Visit& visit) const {
        const auto owner = [&](const Fragment& fragment) { return owner_of_slot[fragment.triangle]; };
        for (auto first = sorted.begin(); first != sorted.end();) {
            const auto end = std::ranges::upper_bound(first, sorted.end(), owner(*first), {}, owner);
            visit(owner(*first), std::span(first, end));
            first = end;
        }
    }
};

/// This thread's, for the frame itself.
Workspace& frame_workspace();

}  // namespace gt
