#pragma once

#include <deque>

#include "render/draw/compositor.hpp"
#include "render/draw/screen_buffer.hpp"
#include "render/draw/shader_draw.hpp"

namespace gt {

/// Some of a scene's triangles, and what shades them.
struct Drawing {
    Geometry geometry;
    std::optional<Bins> bins;
    std::vector<const ShaderDraw*> draws;  // By owner plus 1. Null for a kernel.
    Pass pass = Pass::frame;

    /// By owner, as `draws`. Empty unless pixels must take their fragments in order.
    std::vector<Merging> mergings;

    const ShaderDraw* draw_of(int owner) const { return draws.empty() ? nullptr : draws[owner + 1]; }
};

/// All the passes of a scene's own shaders, wired to each other's targets.
class SceneShaders {
public:
    /// Takes the rows from `first` on of all that a tile's pixels may show into `values`, which hold what
    /// lies behind.
    using Painter = std::function<void(const Drawing&, std::size_t tile, std::size_t first,
                                       std::span<ScreenBuffer::Range> values)>;

    /// Adds to the layout each probe that is a variable of a last pass. The geometry and projection must
    /// outlive this.
    SceneShaders(DrawContext context, const Geometry& geometry, const Projection& projection,
                 FrameLayout& layout, std::span<const std::string> probes, std::span<const Pixel> pixels,
                 Painter painter);

    const Drawing& frame() const { return drawings_.front(); }
    const Drawing& pages() const { return pages_; }

    /// The pages' pass writes a height of its own, in this row, and not the terrain's.
    bool gives_page_height() const { return gives_page_height_; }
    static constexpr std::size_t page_height_row = 1 + surface_channels;

    /// In drawing order.
    std::vector<const Drawing*> earlier_passes(int owner) const;

    /// Some vertex stage's bounds cannot say where its triangles are, so nothing can be said of any pixel.
    bool lost() const { return lost_; }

private:
    using Targets =
        std::map<std::string, std::pair<ScreenBuffer*, std::size_t>, std::less<>>;  // And the first channel.
    using TilePainter = std::function<void(const Drawing&, std::size_t, std::span<ScreenBuffer::Range>)>;

    void add_passes(const Draw& draw, const ShaderPass& last, const FrameLayout& layout,
                    std::span<const std::string> probes);
    ShaderDraw& add_draw(int owner, const ShaderPass& pass, const Targets& targets,
                         std::vector<ShaderDraw::Output> outputs, Drawing& drawing);
    ScreenBuffer& add_earlier_pass(int owner, const ShaderPass& pass, const Targets& targets, int margin);
    ScreenBuffer& add_buffer(Drawing& drawing, int margin, std::size_t channels, bool wide,
                             TilePainter paint);
    void add_probes(FrameLayout& layout, std::span<const std::string> probes);
    void add_mergings(const FrameLayout& layout);
    ScreenBuffer& ground();

    DrawContext context_;
    const Geometry& geometry_;
    const Projection& projection_;
    std::vector<Pixel> pixels_;  // Those wanted of the frame; empty for all.
    Painter painter_;
    std::deque<Drawing> drawings_;
    Drawing pages_;
    std::deque<ShaderDraw> draws_;

    struct LastPass {
        int owner;
        const ShaderPass* pass;
        ShaderDraw* draw;
        std::size_t first_probe;  // Among its outputs.
    };
    std::vector<LastPass> last_passes_;

    std::deque<ScreenBuffer> buffers_;
    ScreenBuffer* ground_ = nullptr;
    bool lost_ = false;
    bool gives_page_height_ = false;
};

}  // namespace gt
