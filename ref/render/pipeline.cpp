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

/// Geometry::fill_attributes gives a triangle at least these.
void put_least_errors(Attributes& attributes, const Projection& device) {
    attributes[field::error] = inner_share * device.float_error({});
    attributes[field::reach] = inner_share * device.snap_reach();
    attributes[field::reach_per_q] = attributes[field::error] * device.pixels_per_unit();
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
      inner_projection_(onlookers.inner && !needs_order(scene)
                            ? std::optional(Projection(scene.camera, &device))
                            : std::nullopt),
      shaders_({&scene, device, kernels_.name, is_interval<Value>, options.arithmetic_only,
                inner_projection_.has_value(), onlookers.traced, onlookers.survey},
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
const Cover& Pipeline<Value>::cover(std::size_t tile, const Tile& wanted) {
    Workspace& work = frame_workspace();
    if (shaders_.frame().mergings.empty()) {
        work.find_cover(shaders_.frame(), bins().triangles(tile), projection_, wanted);
    } else {
        cover_in_order(tile, wanted, work);
    }
    return work.cover;
}

template <class Value>
void Pipeline<Value>::run(const Drawing& drawing, ShadeJob<Value> job, std::span<const Fragment> fragments,
                          const Projection& projection, Workspace& work, const Sink& sink) const {
    work.sort_by_owner(drawing, fragments, projection);
    Shaded& shaded = work.shaded;
    shaded.inner = inner_projection_ && &drawing == &shaders_.frame() ? &work.inner : nullptr;
    for (std::size_t i = 0; shaded.inner != nullptr && i < work.owner_of_slot.size(); ++i)
        put_least_errors(work.attributes[i], *inner_projection_);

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
            if (shaded.inner != nullptr) start_inner(part, rows, *shaded.inner);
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

/// The geometry's inner ranges are its bounds, with no more error than every triangle has.
template <class Value>
void Pipeline<Value>::start_inner(const ShadeJob<Value>& job, std::size_t rows, Shaded& inner) const {
    for (std::vector<Shaded::Row>* side : {&inner.low, &inner.high}) {
        side->resize(std::max(rows, side->size()));
        for (std::size_t c = geometry_channels; c < rows; ++c)
            std::fill_n((*side)[c].begin(), job.fragments.size(), 0.0);
    }
    kernels_.bounds({.materials = job.materials,
                     .pass = Pass::geometry,
                     .draw = job.draw,
                     .fragments = job.fragments,
                     .attributes = job.attributes},
                    inner);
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
