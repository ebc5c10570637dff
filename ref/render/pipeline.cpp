#include "render/pipeline.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "render/feedback.hpp"
#include "scene/frame_layout.hpp"

namespace gt {

/// Buffers that a thread keeps from tile to tile.
template <class Value>
struct Pipeline<Value>::Workspace {
    Cover cover;
    std::vector<Attributes> attributes;
    std::vector<std::uint32_t> slot_of_triangle;  // In `attributes`.
    std::vector<int> owner_of_slot;
    std::vector<Fragment> sorted;
    std::vector<std::uint32_t> ids;
    Shaded shaded;
};

template <class Value>
typename Pipeline<Value>::Workspace& Pipeline<Value>::frame_workspace() {
    thread_local Workspace work;
    return work;
}

template <class Value>
Pipeline<Value>::Pipeline(const Scene& scene, const Latitude& device, const Kernels& kernels,
                          std::span<const Pixel> pixels, bool weights)
    : kernels_(kernels),
      layout_(frame_layout(scene, weights)),
      weights_channel_(layout_.channels().back() == "weight.7" ? layout_.find("weight")->first : 0),
      materials_(scene, device),
      geometry_(scene),
      projection_(scene.camera, is_interval<Value> ? &device : nullptr),
      bins_(geometry_, projection_, pixels) {
    for (const Volume& volume : placed_volumes(scene)) {
        grids_.emplace_back(volume);
        textures_.emplace_back(
            volume, scene.space, materials_.faults, device,
            [this](const Camera& page, Pixel corner, bool surface, WrittenBlock<Value>& block) {
                paint_block(page, corner, surface, block);
            });
    }
    if (std::ranges::any_of(grids_, [&](const PageGrid& grid) { return pool_may_overflow(scene, grid); }))
        settle_residency();
}

template <class Value>
int Pipeline<Value>::pages_drawn() const {
    int pages = 0;
    for (const VirtualTexture<Value>& texture : textures_) pages += texture.pages_drawn();
    return pages;
}

template <class Value>
void Pipeline<Value>::find_cover(std::span<const std::uint32_t> ids, const Projection& projection,
                                 const Tile& tile, Workspace& work) const {
    geometry_.set_up(ids, projection, work.cover.triangles);
    if constexpr (is_interval<Value>) {
        cover_possibly(tile, projection, work.cover);
    } else {
        cover_exactly(tile, work.cover);
    }
}

template <class Value>
const Cover& Pipeline<Value>::cover(std::size_t tile) const {
    Workspace& work = frame_workspace();
    find_cover(bins_.triangles(tile), projection_, bins_.tile(tile), work);
    return work.cover;
}

template <class Value>
void Pipeline<Value>::run(ShadeJob<Value> job, std::span<const Fragment> fragments,
                          const Projection& projection, Workspace& work, const Sink& sink) const {
    // Only triangles that show get attributes.
    constexpr std::uint32_t none = ~0U;
    work.slot_of_triangle.assign(work.cover.triangles.size(), none);
    work.owner_of_slot.clear();
    work.sorted.assign(fragments.begin(), fragments.end());
    for (Fragment& fragment : work.sorted) {
        std::uint32_t& slot = work.slot_of_triangle[fragment.triangle];
        if (slot == none) {
            const ScreenTriangle& triangle = work.cover.triangles[fragment.triangle];
            slot = static_cast<std::uint32_t>(work.owner_of_slot.size());
            work.owner_of_slot.push_back(geometry_.owner(triangle.id));
            if (work.attributes.size() <= slot) work.attributes.emplace_back();
            geometry_.fill_attributes(triangle, projection, work.attributes[slot]);
        }
        fragment.triangle = slot;
    }
    const auto owner = [&](const Fragment& fragment) { return work.owner_of_slot[fragment.triangle]; };
    if (!std::ranges::is_sorted(work.owner_of_slot, std::greater{}) ||
        !std::ranges::is_sorted(work.owner_of_slot)) {
        std::ranges::stable_sort(work.sorted, {}, owner);
    }

    const std::size_t rows = std::max(layout_.channels().size(), built_in_channels.size());
    work.shaded.low.resize(rows);
    work.shaded.high.resize(rows);

    job.materials = &materials_;
    job.attributes = work.attributes;
    job.grids = grids_;
    for (std::span<const Fragment> rest = work.sorted; !rest.empty();
         rest = rest.subspan(job.fragments.size())) {
        job.owner = owner(rest[0]);
        const std::span<const Fragment> batch = rest.first(std::min(rest.size(), batch_size));
        job.fragments = {batch.begin(), std::ranges::upper_bound(batch, job.owner, {}, owner)};
        for (std::size_t c = built_in_channels.size(); c < rows; ++c)
            work.shaded.low[c] = work.shaded.high[c] = {};
        kernels_.shade(job, work.shaded);
        sink(job.fragments, work.shaded);
    }
}

template <class Value>
void Pipeline<Value>::shade(std::span<const Fragment> fragments, const Sink& sink, Recorder* recorder) {
    std::vector<PageReader<Value>> readers(textures_.begin(), textures_.end());
    run({.pass = Pass::frame, .weights = weights_channel_, .readers = readers, .recorder = recorder},
        fragments, projection_, frame_workspace(), sink);
}

template <class Value>
void Pipeline<Value>::paint_block(const Camera& page, Pixel corner, bool surface,
                                  WrittenBlock<Value>& block) const {
    thread_local Workspace page_workspace;  // The frame's is in use: a mesh pixel asked for this block.
    Workspace& work = page_workspace;
    const Projection projection(page, is_interval<Value> ? &materials_.device : nullptr);
    const Tile tile({corner.x, corner.y, corner.x + block_side, corner.y + block_side});
    geometry_.terrain_under(page, tile.rect, work.ids);
    find_cover(work.ids, projection, tile, work);

    const auto texel_of = [&](const Fragment& f) -> WrittenTexel<Value>& {
        return block[(f.y - corner.y) * block_side + f.x - corner.x];
    };
    const auto write = [&](const Fragment& fragment, const auto& value_of) {
        WrittenTexel<Value>& texel = texel_of(fragment);
        for (std::size_t c = 0; c < (surface ? 1 + surface_channels : 1); ++c) {
            Value& place = c == 0 ? texel.height : texel.surface[c - 1];
            if constexpr (is_interval<Value>) {
                place = texel.drawn ? hull(place, value_of(c)) : value_of(c);
            } else {
                place = value_of(c).lo;
            }
        }
        texel.drawn = true;
    };
    for (const Fragment& fragment : work.cover.sky) texel_of(fragment).empty = true;
    for (const Fragment& fragment : work.cover.unbounded)
        write(fragment, [](std::size_t) { return Interval<double>(-1e100, 1e100); });
    run({.pass = surface ? Pass::page_surface : Pass::page_height}, work.cover.fragments, projection, work,
        [&](std::span<const Fragment> fragments, const Shaded& shaded) {
            for (std::size_t i = 0; i < fragments.size(); ++i) {
                write(fragments[i],
                      [&](std::size_t c) { return Interval<double>(shaded.low[c][i], shaded.high[c][i]); });
            }
        });
}

/// Residency depends on the whole frame, however few of its pixels are wanted.
template <class Value>
void Pipeline<Value>::settle_residency() {
    const Bins frame(geometry_, projection_, {});
    const auto blends = [&](std::uint32_t id) {
        return id >= geometry_.terrain_size() && geometry_.scene().meshes[geometry_.owner(id)].blend.enabled;
    };
    Feedback feedback(grids_);
    tbb::parallel_for(std::size_t{0}, frame.size(), [&](std::size_t tile) {
        if (std::ranges::none_of(frame.triangles(tile), blends)) return;
        Workspace& work = frame_workspace();
        find_cover(frame.triangles(tile), projection_, frame.tile(tile), work);
        TileFeedback of_tile(feedback, frame.tile(tile).rect, work.cover);
        std::erase_if(work.cover.fragments,
                      [&](const Fragment& f) { return !blends(work.cover.triangles[f.triangle].id); });
        run({.pass = Pass::feedback, .feedback = std::ref(of_tile)}, work.cover.fragments, projection_, work,
            [](auto, const auto&) {});
    });
    for (std::size_t volume = 0; volume < grids_.size(); ++volume)
        textures_[volume].set_finest_level(feedback.finest_level(volume));
}

template class Pipeline<double>;
template class Pipeline<Interval<double>>;

}  // namespace gt
