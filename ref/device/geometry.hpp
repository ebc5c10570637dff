#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "device/objects.hpp"
#include "device/view.hpp"
#include "scene/heightfield.hpp"
#include "scene/mesh.hpp"
#include "scene/space.hpp"

namespace gt::gl {

/// Triangles in world space on the device, in parts that share one index list.
class Geometry {
public:
    /// In square patches, so that a view or a page draws only those it needs.
    Geometry(const Heightfield& ground, Space space);
    explicit Geometry(const MeshGeometry& mesh);

    const Box& box() const { return box_; }

    /// The parts that may show, nearest first, with the current program.
    void draw(const View& view) const;

private:
    struct Part {
        Box box;
        GLint first_vertex = 0;
    };

    /// `attributes` gives the number of floats in each, in the order of geometry.vert.
    void upload(std::span<const float> vertices, std::initializer_list<int> attributes,
                std::span<const std::uint32_t> indices);

    Object array_{Kind::vertex_array};
    Object vertices_{Kind::buffer};
    Object indices_{Kind::buffer};
    GLsizei index_count_ = 0;
    std::vector<Part> parts_;
    Box box_;
};

}  // namespace gt::gl
