#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "exchange/import/draw_shader.hpp"
#include "texture/tolerances.hpp"

namespace gt {

/// A draw's triangles as its last vertex stage leaves them, with instances expanded.
struct DumpedVertices {
    std::size_t columns = 4;
    std::vector<std::uint32_t> words;    // For each vertex: its clip position, then the attributes.
    std::vector<std::uint32_t> corners;  // Three for each triangle.
    std::string mended;                  // If any are our own and not RenderDoc's: which, and why.

    std::array<double, 4> position(std::size_t vertex) const;
};

/// RenderDoc's vertices, where running the vertex stage ourselves bears them out, and else our own.
/// Throws DrawRefusal if neither can be trusted.
DumpedVertices read_dumped_vertices(const Json& draw, const ShaderModule& pixel, DumpedShaders& shaders,
                                    const Tolerances& device);

}  // namespace gt
