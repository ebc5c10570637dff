#pragma once

#include <oneapi/tbb/parallel_for.h>

#include "render/feedback.hpp"
#include "render/pipeline.hpp"

/// The members of Pipeline that draw RVT pages, and find which are resident.
namespace gt {

template <class Value>
void Pipeline<Value>::paint_block(const Camera& page, Pixel corner, bool surface,
                                  WrittenBlock<Value>& block) const {
    thread_local Workspace page_workspace;  // The frame's is in use: a mesh pixel asked for this block.
    Workspace& work = page_workspace;
    const Projection projection(page, raster_tolerances_);
    const Tile tile({corner.x, corner.y, corner.x + block_side, corner.y + block_side});
    geometry_.terrain_under(page, tile.rect, work.ids);
    work.find_cover(shaders_.pages(), work.ids, projection, tile);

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
    const auto blends = [&](std::uint32_t id) { return geometry_.draw(geometry_.owner(id)).reads_pages; };
    Feedback feedback(grids_);
    tbb::parallel_for(std::size_t{0}, frame.size(), [&](std::size_t tile) {
        if (std::ranges::none_of(frame.triangles(tile), blends)) return;
        Workspace& work = frame_workspace();
        work.find_cover(plain, frame.triangles(tile), projection_, frame.tile(tile));
        TileFeedback of_tile(feedback, frame.tile(tile).rect, work.cover);
        std::erase_if(work.cover.fragments,
                      [&](const Fragment& f) { return !blends(work.cover.triangles[f.triangle].id); });
        run(plain, {.pass = Pass::feedback, .feedback = std::ref(of_tile)}, work.cover.fragments, projection_,
            work, [](auto, const auto&) {});
    });
    for (std::size_t volume = 0; volume < grids_.size(); ++volume)
        textures_[volume].set_finest_level(feedback.finest_level(volume));
}

}  // namespace gt
