#pragma once

#include "render/draw/vertex_stage.hpp"

namespace gt {

/// Triangles of one owner as a pixel stage sees them. A fragment's `triangle` is an index in `triangles` and
/// `attributes`.
struct Patch {
    const Geometry* geometry = nullptr;
    const Projection* projection = nullptr;
    std::span<const ScreenTriangle* const> triangles;
    std::span<const Attributes> attributes;
};

/// Cuts fragments into batches of whole 2 x 2 quads, and interpolates a pixel stage's inputs over them.
class Quads {
public:
    /// Runs the vertex stage on the fragments' triangles. `rows_run_up` says where the first quad is.
    Quads(const DrawContext& context, const ShaderPass& pass, const VertexStage& vertices, const Patch& patch,
          std::span<const Fragment> fragments, bool rows_run_up);

    /// The next batch, a fragment to a lane; empty at the end.
    std::span<const Fragment> next();

    /// Gives this thread's worker the batch.
    Stage::Worker& load(const Stage& stage) const;

private:
    /// How much each corner counts at a pixel: the first in full, and these of the steps to the other two.
    struct Weights {
        Vec2d at, along_x, along_y;
    };
    struct Lane {
        Fragment pixel;
        std::uint8_t quad = 0, corner = 0;
        double q = 1;
        Weights weights;
        double reach = 0, stretch = 0, relative = 0;  // As PixelError, for all of the quad.
        double beyond = 0;  // How much further than `reach`, for a pixel that lies outside its triangle.
    };
    /// A value at a pixel, with its change to the next ones and the error that it has before the pixel's own.
    struct Interpolated {
        double value = 0, along_x = 0, along_y = 0, error = 0;
    };

    Pixel quad_of(const Fragment& fragment) const { return {fragment.x / 2, (fragment.y + odd_rows_) / 2}; }
    void add_lane(std::size_t quad, std::size_t corner);
    void find_errors(std::size_t quad);

    /// The values of `varying` alone, for the usual input, with nothing to choose for each lane.
    void interpolate(const shader::Input& input, std::span<double> values) const;

    /// How far a device may surely take it from those.
    void find_least_errors(const shader::Input& input, shader::InputRows& rows) const;
    Interpolated varying(const shader::Input& input, const Lane& lane) const;
    Interpolated on_screen(const InputBinding& binding, std::size_t component, const Lane& lane) const;
    Interpolated built_in(shader::Input::Kind kind, const Lane& lane) const;

    const DrawContext& context_;
    const ShaderPass& pass_;
    const VertexStage& vertices_;
    Patch patch_;
    bool rows_run_up_;
    int odd_rows_;  // 1 if the top row of pixels is the second of its quads.

    std::vector<Fragment> fragments_;  // Quad by quad.
    std::size_t done_ = 0;
    std::vector<VertexValue> table_;
    std::vector<std::array<std::uint32_t, 3>> rows_;  // In the table, of each triangle's corners.

    struct Quad {
        Fragment first;  // Its top-left pixel.
        std::array<std::uint8_t, 4> lanes;
    };
    std::vector<Quad> quads_;
    std::vector<Lane> lanes_;
    std::size_t pixels_ = 0;
};

}  // namespace gt
