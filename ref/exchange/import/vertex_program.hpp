#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/math/interval.hpp"
#include "exchange/import/draw_shader.hpp"
#include "scene/shader.hpp"
#include "texture/tolerances.hpp"

namespace gt {

/// One corner of a draw: its instance, and its place in the list of indices.
struct DrawnVertex {
    std::uint32_t instance = 0, place = 0;
};

/// A draw's vertex stage, run by the reference on the draw's own buffers.
class VertexProgram {
public:
    /// `inputs` is that of the record's `vertices`. Throws InputError for a stage that we cannot run.
    VertexProgram(const Json& inputs, DumpedShaders& shaders);

    /// Its `pixel` is the vertex stage.
    const ShaderPass& pass() const { return pass_; }

    /// For each vertex, the bounds of its position and then of each component of these outputs.
    std::vector<Interval<double>> run(const ShaderPass& pass, std::span<const std::size_t> outputs,
                                      std::span<const DrawnVertex> vertices, const Tolerances& device) const;

    /// Some vertices, from all over the draw.
    std::vector<DrawnVertex> sample() const;

private:
    struct Stream {
        std::vector<double> values;  // Four a row. One row stands for all.
        std::uint32_t instances_a_row = 0;
    };

    std::uint32_t row_of(DrawnVertex vertex) const;

    ShaderPass pass_;
    std::vector<Stream> streams_;  // As the module's inputs.
    std::vector<std::uint32_t> indices_;
    std::uint32_t count_ = 0, instances_ = 1;
    std::int64_t base_ = 0, first_vertex_ = 0, first_instance_ = 0;
};

inline constexpr std::uint32_t restart_index = 0xFFFFFFFF;

}  // namespace gt
