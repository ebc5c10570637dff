#include "render/workspace.hpp"

#include <unordered_set>

#include "render/draw/recorded.hpp"

namespace gt {
namespace {

void rasterize(const Tile& tile, const Projection& projection, const DrawTarget& target, Cover& cover) {
    const Winner winner = target.depth_test == DepthTest::none ? Winner::last : Winner::nearest;
    if (projection.has_tolerances()) {
        cover_possibly(tile, projection, winner, cover);
    } else {
        cover_exactly(tile, winner, cover);
    }
}

}  // namespace

Workspace& frame_workspace() {
    thread_local Workspace work;
    return work;
}

void Workspace::find_cover(const Drawing& drawing, std::span<const std::uint32_t> listed,
                           const Projection& projection, const Tile& tile) {
    drawing.geometry.set_up(listed, projection, cover.triangles);
    cover.holes.clear();
    const DrawTarget& target = *drawing.geometry.scene().target;
    rasterize(tile, projection, target, cover);
    const auto may_cut = [&](const ShaderDraw* draw) {
        if (draw == nullptr) return false;
        const auto [left, top, right, bottom] = draw->vertices().draw().clip->scissor;
        const Rect& area = tile.rect;
        return draw->may_discard() || area.left < left || area.top < top || area.right > right ||
               area.bottom > bottom;
    };
    if (!target.depth_before.empty() || std::ranges::any_of(drawing.draws, may_cut))
        cut_holes(drawing, projection, tile);
}

/// Where a fragment is or may be discarded or hidden, the pixel is covered again without it, until none is
/// left.
void Workspace::cut_holes(const Drawing& drawing, const Projection& projection, const Tile& tile) {
    const DrawTarget& target = *drawing.geometry.scene().target;
    Cover all;
    for (bool more = true; more;) {
        Tile again(tile.rect, false);
        std::unordered_set<std::uint64_t> gone;
        const auto cut = [&](const Fragment& f, std::uint32_t triangle, bool surely) {
            again.want(f.x, f.y);
            cover.holes.insert(Cover::key(f.x, f.y, triangle));
            if (surely) gone.insert(Cover::key(f.x, f.y, triangle));
        };
        const auto discarding = [&](int owner) {
            const ShaderDraw* draw = drawing.draw_of(owner);
            return draw != nullptr && draw->may_discard() ? draw : nullptr;
        };
        const auto test = [&](const Fragment& f) {
            const ScreenTriangle& triangle = cover.triangles[f.triangle];
            const ClipVertices* clip = drawing.geometry.draw(drawing.geometry.owner(triangle.id)).clip;
            const Hidden hidden = is_hidden(*clip, target, triangle, projection, {f.x, f.y});
            if (hidden != Hidden::no) cut(f, f.triangle, hidden == Hidden::surely);
        };
        std::ranges::for_each(cover.fragments, test);
        std::ranges::for_each(cover.unbounded, test);
        sort_by_owner(drawing, cover.fragments, projection);
        for_each_owner([&](int owner, std::span<const Fragment> fragments) {
            if (discarding(owner) == nullptr) return;
            discarding(owner)->find_discarded(
                patch(drawing, projection), fragments,
                [&](const Fragment& f, bool surely) { cut(f, triangle_of(f), surely); });
        });
        for (const Fragment& f : cover.unbounded) {
            if (discarding(drawing.geometry.owner(cover.triangles[f.triangle].id)) != nullptr)
                cut(f, f.triangle, false);
        }

        const auto stays = [&](const Fragment& f) {
            return !gone.contains(Cover::key(f.x, f.y, f.triangle));
        };
        std::ranges::copy_if(cover.fragments, std::back_inserter(all.fragments), stays);
        std::ranges::copy(cover.sky, std::back_inserter(all.sky));
        std::ranges::copy_if(cover.unbounded, std::back_inserter(all.unbounded), stays);
        more = again.wants_any(tile.rect);
        if (more) rasterize(again, projection, target, cover);
    }
    cover.fragments = std::move(all.fragments);
    cover.sky = std::move(all.sky);
    cover.unbounded = std::move(all.unbounded);
}

void Workspace::sort_by_owner(const Drawing& drawing, std::span<const Fragment> fragments,
                              const Projection& projection) {
    // Only triangles that show get attributes.
    constexpr std::uint32_t none = ~0U;
    slot_of_triangle.assign(cover.triangles.size(), none);
    owner_of_slot.clear();
    triangle_of_slot.clear();
    sorted.assign(fragments.begin(), fragments.end());
    for (Fragment& fragment : sorted) {
        std::uint32_t& slot = slot_of_triangle[fragment.triangle];
        if (slot == none) {
            const ScreenTriangle& triangle = cover.triangles[fragment.triangle];
            slot = static_cast<std::uint32_t>(owner_of_slot.size());
            owner_of_slot.push_back(drawing.geometry.owner(triangle.id));
            triangle_of_slot.push_back(&triangle);
            if (attributes.size() <= slot) attributes.emplace_back();
            drawing.geometry.fill_attributes(triangle, projection, attributes[slot]);
        }
        fragment.triangle = slot;
    }
    const auto owner = [&](const Fragment& fragment) { return owner_of_slot[fragment.triangle]; };
    if (!std::ranges::is_sorted(owner_of_slot, std::greater{}) || !std::ranges::is_sorted(owner_of_slot)) {
        std::ranges::stable_sort(sorted, {}, owner);
    }
}

}  // namespace gt
