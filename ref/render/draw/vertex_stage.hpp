#pragma once

#include <optional>

#include "render/draw/stage.hpp"
#include "render/geometry.hpp"

namespace gt {

/// A vertex's value, and how far a device's may be from it.
struct VertexValue {
    double value = 0;
    double error = 0;
};

/// What one pass gives at each vertex of the terrain or of a mesh: through the user's vertex stage, or
/// straight from the scene.
class VertexStage {
public:
    /// The draw must outlive this.
    VertexStage(const DrawContext& context, const Draw& draw, const ShaderPass& pass,
                const Bindings& bindings);

    /// None if the camera places the vertices. Sets `lost` if the stage's bounds cannot say where they are.
    std::shared_ptr<const PlacedVertices> place(const Projection& projection, bool& lost) const;

    const Draw& draw() const { return draw_; }

    /// Of an orthographic camera.
    double depth_range() const { return depth_range_; }

    /// The pixel stage's inputs are columns of a table with a row for each vertex.
    std::size_t columns() const { return columns_; }
    std::size_t column_of(const shader::Input& input) const {
        return first_columns_[input.declaration] + input.component;
    }
    void fill_table(std::span<const std::uint32_t> vertices, std::vector<VertexValue>& table) const;

private:
    Stage::Worker& load(const Stage& stage, std::span<const std::uint32_t> vertices) const;
    ClipVertex to_clip_vertex(const Projection& projection, const std::array<VertexValue, 4>& position) const;

    const DrawContext& context_;
    const Draw& draw_;
    const ShaderPass& pass_;
    std::vector<std::size_t> first_columns_;
    std::size_t columns_ = 0;
    double depth_range_ = 1;
    std::optional<Stage> position_, position_bounds_, varyings_;
};

}  // namespace gt
