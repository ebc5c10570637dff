#include "render/pipeline.hpp"

#include <algorithm>

#include "render/pipeline_earlier_passes.hpp"
#include "render/pipeline_in_order.hpp"
#include "render/pipeline_pages.hpp"
#include "scene/frame_layout.hpp"
#include "scene/scene_values.hpp"

namespace gt {
namespace {

Projection frame_projection(const Scene& scene, const Tolerances* tolerances) {
    Projection projection(scene.camera, tolerances);
    const bool places = std::ranges::any_of(user_passes(scene),
                                            [](const ShaderPass* pass) { return pass->vertex != nullptr; });
    if (places || !scene.camera.orthographic)
        projection.set_far_depth(scene.camera.near_plane +
                                 (scene.camera.orthographic ? orthographic_depth_range(scene) : 0));
    return projection;
}

}  // namespace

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
const Cover& Pipeline<Value>::cover(std::size_t tile) {
    Workspace& work = frame_workspace();
    if (shaders_.frame().mergings.empty()) {
        work.find_cover(shaders_.frame(), bins().triangles(tile), projection_, bins().tile(tile));
    } else {
        cover_in_order(tile, work);
    }
    return work.cover;
}

template <class Value>
void Pipeline<Value>::run(const Drawing& drawing, ShadeJob<Value> job, std::span<const Fragment> fragments,
                          const Projection& projection, Workspace& work, const Sink& sink) const {
    work.sort_by_owner(drawing, fragments, projection);
    Shaded& shaded = work.shaded;

    job.materials = &materials_;
    job.attributes = work.attributes;
    job.grids = grids_;

    work.for_each_owner([&](int owner, std::span<const Fragment> own) {
        ShadeJob<Value> part = job;
        part.draw = &geometry_.draw(owner);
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

template class Pipeline<double>;
template class Pipeline<Interval<double>>;

}  // namespace gt
