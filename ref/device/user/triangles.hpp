#pragma once

#include <cstdint>
#include <vector>

#include "device/objects.hpp"
#include "device/view.hpp"
#include "scene/scene.hpp"

namespace gt::gl {

/// The terrain or a mesh as a user's shader is fed it. Terrain vertex (i, j) is number j * columns + i.
class Triangles {
public:
    /// `mesh` is null for the terrain.
    Triangles(const Scene& scene, const Mesh* mesh);

    GLsizei vertex_count() const { return vertex_count_; }

    /// Makes a vertex array that draws these triangles, and leaves it bound.
    Object vertex_array() const;

    /// With the current program and vertex array: the parts that may show, nearest first, or with no view
    /// all.
    void draw(const View* view) const;

private:
    struct Part {
        Box box;
        std::size_t first = 0;
        std::size_t count = 0;
    };

    void add_patches(const Heightfield& ground, Space space, int side, std::vector<std::uint32_t>& indices);

    GLsizei vertex_count_ = 0;
    Object indices_{Kind::buffer};
    std::vector<Part> parts_;
};

/// Four floats for each vertex of the terrain or of a mesh.
Object vertex_buffer(const Scene& scene, const Mesh* mesh, const InputBinding& binding);

/// Feeds an attribute of the bound vertex array from a buffer of four floats a vertex.
void feed_attribute(GLint location, const Object& buffer);

}  // namespace gt::gl
