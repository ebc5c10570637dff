#pragma once

#include "render/draw/depth_stencil.hpp"

namespace gt {

/// A row of a Shaded for something that has none.
inline constexpr std::size_t no_shaded_row = ~std::size_t{0};

/// Where a Shaded holds the four components of an output, and the tile those of its target.
struct MergedOutput {
    std::size_t location = 0;
    TargetStorage storage = TargetStorage::single;
    std::array<std::size_t, 4> source{}, target{};
};

/// How one draw's fragments meet what a tile holds.
struct Merging {
    RenderState state;
    DepthStencilTest::Setup tests;
    Rect scissor;

    /// Every channel that is no output's is replaced too, as where visibility comes first.
    bool replaces_all = true;
    std::vector<MergedOutput> outputs;
    std::array<std::size_t, 4> second_source{no_shaded_row, no_shaded_row, no_shaded_row, no_shaded_row};
    std::size_t alpha = no_shaded_row;  // For the alpha test.
    std::vector<std::size_t> copied;    // Channels that it replaces besides: the probes.
    double object = 0;
};

/// That of an opaque draw that names no state.
Merging usual_merging(const Scene& scene);

/// `usual`, for one draw.
Merging merging_for(Merging usual, const Draw& draw);

void take_state(const ShaderPass& pass, Merging& merging);

/// The outputs of a last pass that go through blending and the alpha test, as indices in its declarations.
std::vector<std::size_t> merged_declarations(const Draw& draw);

/// `rows` of a Shaded hold the output, and `channels` of the tile its target.
void add_merged_output(const Scene& scene, const ShaderPass& pass, const VaryingDeclaration& output,
                       std::span<const std::size_t> rows, std::span<const std::size_t> channels,
                       Merging& merging);

}  // namespace gt
