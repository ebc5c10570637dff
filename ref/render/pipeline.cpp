#include "render/pipeline.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <limits>

#include "render/draw/recorded.hpp"
#include "render/feedback.hpp"
#include "render/pipeline_in_order.hpp"
#include "render/raster/cover_order.hpp"
#include "render/workspace.hpp"
#include "scene/frame_layout.hpp"
#include "scene/scene_values.hpp"

namespace gt {
namespace {

void rasterize(const Tile& tile, const Projection& projection, const DrawTarget* target, Cover& cover) {
    const Winner winner =
        target != nullptr && target->depth_test == DepthTest::none ? Winner::last : Winner::nearest;
    if (projection.has_tolerances()) {
        cover_possibly(tile, projection, winner, cover);
    } else {
        cover_exactly(tile, winner, cover);
    }
}

Projection frame_projection(const Scene& scene, const Tolerances* tolerances) {
    Projection projection(scene.camera, tolerances);
    if (has_shader(scene))
        projection.set_far_depth(scene.camera.near_plane +
                                 (scene.camera.orthographic ? orthographic_depth_range(scene) : 0));
    return projection;
}

}  // namespace

template <class Value>
typename Pipeline<Value>::Workspace& Pipeline<Value>::frame_workspace() {
    thread_local Workspace work;
    return work;
}

template <class Value>
Pipeline<Value>::Pipeline(const Scene& scene, const Tolerances& device, const RenderOptions& options,
                          Onlookers onlookers)
    : kernels_(chosen_kernels(options)),
      layout_(frame_layout(scene, options.weights)),
      weights_channel_(layout_.channels().back() == "weight.7" ? layout_.find("weight")->first : 0),
      materials_(scene, device),
      geometry_(scene),
      raster_tolerances_(is_interval<Value> && !options.arithmetic_only ? &materials_.device : nullptr),
      projection_(frame_projection(scene, raster_tolerances_)),
      shaders_({&scene, device, kernels_.name, is_interval<Value>, options.arithmetic_only, onlookers.traced,
                onlookers.survey},
               geometry_, projection_, layout_, options.probes, options.pixels,
               std::bind_front(&Pipeline::paint_tile, this)) {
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
void Pipeline<Value>::find_cover(const Drawing& drawing, std::span<const std::uint32_t> ids,
                                 const Projection& projection, const Tile& tile, Workspace& work) const {
    drawing.geometry.set_up(ids, projection, work.cover.triangles);
    work.cover.holes.clear();
    const DrawTarget* target = draw_target(geometry_.scene());
    rasterize(tile, projection, target, work.cover);
    if (target != nullptr || std::ranges::any_of(drawing.draws, [](const ShaderDraw* draw) {
            return draw != nullptr && draw->may_discard();
        }))
        cut_holes(drawing, projection, tile, work);
}

/// Where a fragment is or may be discarded or hidden, the pixel is covered again without it, until none is
/// left.
template <class Value>
void Pipeline<Value>::cut_holes(const Drawing& drawing, const Projection& projection, const Tile& tile,
                                Workspace& work) const {
    Cover& cover = work.cover;
    const DrawTarget* target = draw_target(geometry_.scene());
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
            const Draw& draw = *geometry_.scene().meshes[geometry_.owner(triangle.id)].draw;
            const Hidden hidden = is_hidden(draw, triangle, projection, {f.x, f.y});
            if (hidden != Hidden::no) cut(f, f.triangle, hidden == Hidden::surely);
        };
        if (target != nullptr) {
            std::ranges::for_each(cover.fragments, test);
            std::ranges::for_each(cover.unbounded, test);
        }
        sort_by_owner(drawing, cover.fragments, projection, work);
        work.for_each_owner([&](int owner, std::span<const Fragment> fragments) {
            if (discarding(owner) == nullptr) return;
            discarding(owner)->find_discarded(
                work.patch(drawing, projection), fragments,
                [&](const Fragment& f, bool surely) { cut(f, work.triangle_of(f), surely); });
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

template <class Value>
const Cover& Pipeline<Value>::cover(std::size_t tile) {
    Workspace& work = frame_workspace();
    if (shaders_.frame().mergings.empty()) {
        find_cover(shaders_.frame(), bins().triangles(tile), projection_, bins().tile(tile), work);
    } else {
        cover_in_order(tile, work);
    }
    return work.cover;
}

template <class Value>
void Pipeline<Value>::sort_by_owner(const Drawing& drawing, std::span<const Fragment> fragments,
                                    const Projection& projection, Workspace& work) const {
    // Only triangles that show get attributes.
    constexpr std::uint32_t none = ~0U;
    work.slot_of_triangle.assign(work.cover.triangles.size(), none);
    work.owner_of_slot.clear();
    work.triangle_of_slot.clear();
    work.sorted.assign(fragments.begin(), fragments.end());
    for (Fragment& fragment : work.sorted) {
        std::uint32_t& slot = work.slot_of_triangle[fragment.triangle];
        if (slot == none) {
            const ScreenTriangle& triangle = work.cover.triangles[fragment.triangle];
            slot = static_cast<std::uint32_t>(work.owner_of_slot.size());
            work.owner_of_slot.push_back(geometry_.owner(triangle.id));
            work.triangle_of_slot.push_back(&triangle);
            if (work.attributes.size() <= slot) work.attributes.emplace_back();
            drawing.geometry.fill_attributes(triangle, projection, work.attributes[slot]);
        }
        fragment.triangle = slot;
    }
    const auto owner = [&](const Fragment& fragment) { return work.owner_of_slot[fragment.triangle]; };
    if (!std::ranges::is_sorted(work.owner_of_slot, std::greater{}) ||
        !std::ranges::is_sorted(work.owner_of_slot)) {
        std::ranges::stable_sort(work.sorted, {}, owner);
    }
}

template <class Value>
void Pipeline<Value>::run(const Drawing& drawing, ShadeJob<Value> job, std::span<const Fragment> fragments,
                          const Projection& projection, Workspace& work, const Sink& sink) const {
    sort_by_owner(drawing, fragments, projection, work);
    Shaded& shaded = work.shaded;

    job.materials = &materials_;
    job.attributes = work.attributes;
    job.grids = grids_;

    work.for_each_owner([&](int owner, std::span<const Fragment> own) {
        ShadeJob<Value> part = job;
        part.owner = owner;
        const ShaderDraw* draw = job.pass == Pass::page_height ? nullptr : drawing.draw_of(owner);
        const std::size_t rows = std::max(
            {layout_.channels().size(), built_in_channels.size(), draw != nullptr ? draw->rows() : 0});
        shaded.low.resize(std::max(rows, shaded.low.size()));
        shaded.high.resize(shaded.low.size());
        std::size_t written = built_in_channels.size();
        if (draw != nullptr) {
            part.pass = job.pass == Pass::frame ? Pass::geometry : Pass::page_height;
            written = job.pass == Pass::frame ? geometry_channels : 1;
        }
        const auto begin = [&](std::span<const Fragment> batch) {
            for (std::size_t c = written; c < rows; ++c) {
                std::fill_n(shaded.low[c].begin(), batch.size(), 0.0);
                std::fill_n(shaded.high[c].begin(), batch.size(), 0.0);
            }
            part.fragments = batch;
            kernels_.shade(part, shaded);
        };
        const auto end = [&](std::span<const Fragment> batch) { sink(batch, shaded); };
        if (draw != nullptr)
            return draw->shade(work.patch(drawing, projection), own, shaded, begin, end, job.recorder);
        for (std::size_t first = 0; first < own.size(); first += batch_size) {
            const std::span<const Fragment> batch =
                own.subspan(first, std::min(batch_size, own.size() - first));
            begin(batch);
            end(batch);
        }
    });
}

template <class Value>
void Pipeline<Value>::shade(std::span<const Fragment> fragments, const Sink& sink, Recorder* recorder) {
    Workspace& work = frame_workspace();
    const bool composited = !shaders_.frame().mergings.empty();
    std::vector<PageReader<Value>> readers(textures_.begin(), textures_.end());
    if (!composited || recorder != nullptr) {
        run(shaders_.frame(),
            {.pass = Pass::frame, .weights = weights_channel_, .readers = readers, .recorder = recorder},
            fragments, projection_, work, composited ? Sink([](auto, const auto&) {}) : sink);
    }
    if (composited) give_composited(fragments, work, sink);
}

template <class Value>
void Pipeline<Value>::trace_earlier_passes(int owner, Pixel pixel, Recorder& recorder) {
    for (const Drawing* drawing : shaders_.earlier_passes(owner)) {
        const std::size_t index = drawing->bins->index_of(pixel);
        Tile tile(drawing->bins->tile(index).rect, false);
        tile.want(pixel.x, pixel.y);
        Workspace work;
        find_cover(*drawing, drawing->bins->triangles(index), projection_, tile, work);
        run(*drawing, {.recorder = &recorder}, work.cover.fragments, projection_, work,
            [](auto, const auto&) {});
    }
}

template <class Value>
void Pipeline<Value>::paint_tile(const Drawing& drawing, std::size_t tile, std::size_t first,
                                 std::span<Interval<double>> values) {
    Workspace work;  // The frame's is in use, and so is that of each pass that waits for this one.
    if (!drawing.mergings.empty()) return paint_in_order(drawing, tile, values, work);
    const Rect& rect = drawing.bins->tile(tile).rect;
    find_cover(drawing, drawing.bins->triangles(tile), projection_, drawing.bins->tile(tile), work);
    std::vector<bool> set(static_cast<std::size_t>(rect.width()) * rect.height());
    const std::size_t channels = values.size() / set.size();
    const auto index = [&](const Fragment& f) {
        return static_cast<std::size_t>(f.y - rect.top) * rect.width() + f.x - rect.left;
    };
    const auto write = [&](const Fragment& fragment, const auto& value_of) {
        const std::size_t at = index(fragment);
        for (std::size_t c = 0; c < channels; ++c) {
            Interval<double>& value = values[at * channels + c];
            value = set[at] ? hull(value, value_of(first + c)) : value_of(first + c);
        }
        set[at] = true;
    };
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (const Fragment& fragment : work.cover.sky) set[index(fragment)] = true;
    for (const Fragment& fragment : work.cover.unbounded)
        write(fragment, [&](std::size_t) { return Interval(-infinity, infinity); });
    std::vector<PageReader<Value>> readers(textures_.begin(), textures_.end());
    run(drawing, {.pass = drawing.pass, .readers = readers}, work.cover.fragments, projection_, work,
        [&](std::span<const Fragment> fragments, const Shaded& shaded) {
            for (std::size_t i = 0; i < fragments.size(); ++i)
                write(fragments[i], [&](std::size_t c) {
                    return Interval(shaded.low[c][i], (is_interval<Value> ? shaded.high : shaded.low)[c][i]);
                });
        });
}

template <class Value>
void Pipeline<Value>::paint_block(const Camera& page, Pixel corner, bool surface,
                                  WrittenBlock<Value>& block) const {
    thread_local Workspace page_workspace;  // The frame's is in use: a mesh pixel asked for this block.
    Workspace& work = page_workspace;
    const Projection projection(page, raster_tolerances_);
    const Tile tile({corner.x, corner.y, corner.x + block_side, corner.y + block_side});
    geometry_.terrain_under(page, tile.rect, work.ids);
    find_cover(shaders_.pages(), work.ids, projection, tile, work);

    const bool own_height = shaders_.gives_page_height();
    const auto texel_of = [&](const Fragment& f) -> WrittenTexel<Value>& {
        return block[(f.y - corner.y) * block_side + f.x - corner.x];
    };
    const auto write = [&](const Fragment& fragment, const auto& value_of) {
        WrittenTexel<Value>& texel = texel_of(fragment);
        const auto keep = [&](Value& place, std::size_t row) {
            if constexpr (is_interval<Value>) {
                const Interval<double> value =
                    clamp(value_of(row), -1e100, 1e100);  // Finite, so that 0 times it is 0.
                place = texel.drawn ? hull(place, value) : value;
            } else {
                place = value_of(row).lo;
            }
        };
        keep(texel.height, 0);
        if (own_height)
            keep(texel.drawn ? *texel.page_height : texel.page_height.emplace(),
                 SceneShaders::page_height_row);
        for (std::size_t c = 0; surface && c < surface_channels; ++c) keep(texel.surface[c], 1 + c);
        texel.drawn = true;
    };
    for (const Fragment& fragment : work.cover.sky) texel_of(fragment).empty = true;
    for (const Fragment& fragment : work.cover.unbounded)
        write(fragment, [](std::size_t) { return Interval<double>(-1e100, 1e100); });
    run(shaders_.pages(), {.pass = surface || own_height ? Pass::page_surface : Pass::page_height},
        work.cover.fragments, projection, work,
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
    const Drawing plain{geometry_};
    const Bins frame(geometry_, projection_, {});
    const auto blends = [&](std::uint32_t id) {
        return id >= geometry_.terrain_size() && geometry_.scene().meshes[geometry_.owner(id)].blend.enabled;
    };
    Feedback feedback(grids_);
    tbb::parallel_for(std::size_t{0}, frame.size(), [&](std::size_t tile) {
        if (std::ranges::none_of(frame.triangles(tile), blends)) return;
        Workspace& work = frame_workspace();
        find_cover(plain, frame.triangles(tile), projection_, frame.tile(tile), work);
        TileFeedback of_tile(feedback, frame.tile(tile).rect, work.cover);
        std::erase_if(work.cover.fragments,
                      [&](const Fragment& f) { return !blends(work.cover.triangles[f.triangle].id); });
        run(plain, {.pass = Pass::feedback, .feedback = std::ref(of_tile)}, work.cover.fragments, projection_,
            work, [](auto, const auto&) {});
    });
    for (std::size_t volume = 0; volume < grids_.size(); ++volume)
        textures_[volume].set_finest_level(feedback.finest_level(volume));
}

template class Pipeline<double>;
template class Pipeline<Interval<double>>;

}  // namespace gt
