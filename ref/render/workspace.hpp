#pragma once

#include <algorithm>

#include "render/pipeline.hpp"

namespace gt {

/// Buffers that a thread keeps from tile to tile.
template <class Value>
struct Pipeline<Value>::Workspace {
    Cover cover;
    std::vector<Attributes> attributes;
    std::vector<std::uint32_t> slot_of_triangle;  // In `attributes`.
    std::vector<int> owner_of_slot;
    std::vector<const ScreenTriangle*> triangle_of_slot;
    std::vector<Fragment> sorted;
    std::vector<std::uint32_t> ids;
    Shaded shaded;

    // Where fragments are taken in order: each pixel of `rect`, with all its channels.
    Rect rect;
    std::vector<Interval<double>> composited;
    std::vector<Compositor::Held> held;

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

}  // namespace gt
