#pragma once

#include <deque>
#include <functional>

#include "render/bins.hpp"
#include "render/kernels.hpp"
#include "render/materials.hpp"

namespace gt {

/// Takes one scene's tiles from triangles to shaded fragments, and draws the RVT pages that they read.
/// Value is double for a frame and Interval<double> for bounds. Tiles may be drawn from several threads.
template <class Value>
class Pipeline {
public:
    using Sink = std::function<void(std::span<const Fragment>, const Shaded&)>;

    /// Only the listed pixels are wanted, or all if there are none. `weights` is as in RenderOptions.
    Pipeline(const Scene& scene, const Latitude& device, const Kernels& kernels,
             std::span<const Pixel> pixels, bool weights = false);

    const FrameLayout& layout() const { return layout_; }
    const Geometry& geometry() const { return geometry_; }
    const Bins& bins() const { return bins_; }
    VirtualTexture<Value>& virtual_texture(std::size_t volume) { return textures_[volume]; }
    int pages_drawn() const;

    /// What a tile's wanted pixels see. Valid until this thread's next call.
    const Cover& cover(std::size_t tile) const;

    /// Shades some fragments of this thread's cover, in batches of one material. The sink gets a row for each
    /// of the layout's channels.
    void shade(std::span<const Fragment> fragments, const Sink& sink, Recorder* recorder = nullptr);

private:
    struct Workspace;
    static Workspace& frame_workspace();

    void find_cover(std::span<const std::uint32_t> ids, const Projection& projection, const Tile& tile,
                    Workspace& work) const;
    void run(ShadeJob<Value> job, std::span<const Fragment> fragments, const Projection& projection,
             Workspace& work, const Sink& sink) const;
    void paint_block(const Camera& page, Pixel corner, bool surface, WrittenBlock<Value>& block) const;
    void settle_residency();

    const Kernels& kernels_;
    FrameLayout layout_;
    std::size_t weights_channel_;
    Materials materials_;
    Geometry geometry_;
    Projection projection_;
    Bins bins_;
    std::vector<PageGrid> grids_;
    std::deque<VirtualTexture<Value>> textures_;
};

extern template class Pipeline<double>;
extern template class Pipeline<Interval<double>>;

}  // namespace gt
