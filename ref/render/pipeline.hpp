#pragma once

#include <deque>
#include <functional>

#include "render/kernels.hpp"
#include "render/materials.hpp"
#include "render/render.hpp"
#include "render/workspace.hpp"

namespace gt {

/// Who looks on while users' shaders run.
struct Onlookers {
    bool traced = false;  // `shade` may be given a recorder.
    Survey* survey = nullptr;
    bool inner = false;  // The sink of an exact frame is given inner ranges, where they can be found.
};

/// Takes one scene's tiles from triangles to shaded fragments, and draws the RVT pages and earlier passes
/// that they read. Value is double for a frame and Interval<double> for bounds. Tiles may be drawn from
/// several threads.
template <class Value>
class Pipeline {
public:
    using Sink = std::function<void(std::span<const Fragment>, const Shaded&)>;

    Pipeline(const Scene& scene, const Tolerances& device, const RenderOptions& options,
             Onlookers onlookers = {});

    const FrameLayout& layout() const { return layout_; }
    const Geometry& geometry() const { return geometry_; }
    const Bins& bins() const { return *shaders_.frame().bins; }
    bool lost() const { return shaders_.lost(); }
    VirtualTexture<Value>& virtual_texture(std::size_t volume) { return textures_[volume]; }
    int pages_drawn() const;

    /// What a tile's wanted pixels see. Valid until this thread's next call. Where fragments are taken in
    /// order, a pixel has only its last, which `shade` then gives the result of them all.
    const Cover& cover(std::size_t tile) { return cover(tile, bins().tile(tile)); }

    /// The same of fewer of its pixels.
    const Cover& cover(std::size_t tile, const Tile& wanted);

    /// Shades some fragments of this thread's cover, in batches of one material. The sink gets a row for each
    /// of the layout's channels.
    void shade(std::span<const Fragment> fragments, const Sink& sink, Recorder* recorder = nullptr);

    /// Records what each earlier pass over the terrain or a mesh does at a pixel.
    void trace_earlier_passes(int owner, Pixel pixel, Recorder& recorder);

private:
    void composite(const Drawing& drawing, std::size_t tile, const Tile& area, Workspace& work);
    void cover_in_order(std::size_t tile, const Tile& area, Workspace& work);
    void give_composited(std::span<const Fragment> fragments, Workspace& work, const Sink& sink) const;
    void paint_in_order(const Drawing& drawing, std::size_t tile, std::span<Interval<double>> values,
                        Workspace& work);

    void run(const Drawing& drawing, ShadeJob<Value> job, std::span<const Fragment> fragments,
             const Projection& projection, Workspace& work, const Sink& sink) const;
    void start_inner(const ShadeJob<Value>& job, std::size_t rows, Shaded& inner) const;
    void paint_tile(const Drawing& drawing, std::size_t tile, std::size_t first,
                    std::span<Interval<double>> values);
    void paint_block(const Camera& page, Pixel corner, bool surface, WrittenBlock<Value>& block) const;
    void settle_residency();

    const Kernels& kernels_;
    FrameLayout layout_;
    std::size_t weights_channel_;
    Materials materials_;
    Geometry geometry_;
    const Tolerances* raster_tolerances_;  // Null if coverage is exact.
    Projection projection_;
    std::optional<Projection> inner_projection_;  // With the device's tolerances, for inner ranges.
    SceneShaders shaders_;
    std::vector<PageGrid> grids_;
    std::deque<VirtualTexture<Value>> textures_;
};

extern template class Pipeline<double>;
extern template class Pipeline<Interval<double>>;

}  // namespace gt
