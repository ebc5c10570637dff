#include "device/geometry.hpp"

#include <algorithm>
#include <numeric>

namespace gt::gl {
namespace {

constexpr int patch_cells = 32;

void append(std::vector<float>& values, const Vec3d& v) {
    for (int axis = 0; axis < 3; ++axis) values.push_back(static_cast<float>(v[axis]));
}

std::vector<std::uint32_t> patch_indices(Space space) {
    constexpr std::uint32_t row = patch_cells + 1;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t j = 0; j < patch_cells; ++j) {
        for (std::uint32_t i = 0; i < patch_cells; ++i) {
            const std::uint32_t a = j * row + i;
            indices.insert(indices.end(), {a, a + 1, a + row + 1, a, a + row + 1, a + row});
        }
    }
    if (space == Space::faf) std::ranges::reverse(indices);  // Swapping y and z turns the winding over.
    return indices;
}

}  // namespace

Geometry::Geometry(const Heightfield& ground, Space space) {
    std::vector<float> vertices;
    for (int top = 0; top < ground.rows - 1; top += patch_cells) {
        for (int left = 0; left < ground.columns - 1; left += patch_cells) {
            Part part{{}, static_cast<GLint>(vertices.size() / 6)};
            for (int n = 0; n < (patch_cells + 1) * (patch_cells + 1); ++n) {
                // Past the rim, vertices repeat and their triangles have no area.
                const int i = std::min(left + n % (patch_cells + 1), ground.columns - 1);
                const int j = std::min(top + n / (patch_cells + 1), ground.rows - 1);
                const Vec3d position = to_world(space, ground.vertex(i, j));
                append(vertices, position);
                append(vertices, to_world(space, ground.vertex_normal(i, j)));
                part.box.add(position);
                box_.add(position);
            }
            parts_.push_back(part);
        }
    }
    upload(vertices, {3, 3}, patch_indices(space));
}

Geometry::Geometry(const MeshGeometry& mesh) {
    std::vector<float> vertices;
    for (const MeshVertex& vertex : mesh.vertices) {
        for (const Vec3d& v : {vertex.position, vertex.normal, vertex.tangent, vertex.bitangent}) {
            append(vertices, v);
        }
        vertices.insert(vertices.end(), {static_cast<float>(vertex.uv.x), static_cast<float>(vertex.uv.y)});
        box_.add(vertex.position);
    }
    std::vector<std::uint32_t> indices;
    for (const auto& triangle : mesh.triangles)
        indices.insert(indices.end(), triangle.begin(), triangle.end());
    if (!indices.empty()) parts_.push_back({box_, 0});
    upload(vertices, {3, 3, 3, 3, 2}, indices);
}

void Geometry::upload(std::span<const float> vertices, std::initializer_list<int> attributes,
                      std::span<const std::uint32_t> indices) {
    glBindVertexArray(array_.id());
    glBindBuffer(GL_ARRAY_BUFFER, vertices_.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices.size_bytes()), vertices.data(),
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(indices.size_bytes()), indices.data(),
                 GL_STATIC_DRAW);
    index_count_ = static_cast<GLsizei>(indices.size());

    const int stride = std::reduce(attributes.begin(), attributes.end()) * static_cast<int>(sizeof(float));
    GLuint location = 0;
    std::size_t offset = 0;
    for (const int count : attributes) {
        glEnableVertexAttribArray(location);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
        glVertexAttribPointer(location++, count, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<void*>(offset));
        offset += static_cast<std::size_t>(count) * sizeof(float);
    }
    check_errors("uploading triangles");
}

void Geometry::draw(const View& view) const {
    std::vector<std::pair<double, GLint>> shown;
    for (const Part& part : parts_) {
        if (view.may_show(part.box)) shown.emplace_back(view.distance_to(part.box), part.first_vertex);
    }
    std::ranges::sort(shown);
    glBindVertexArray(array_.id());
    for (const auto& [distance, first_vertex] : shown) {
        glDrawElementsBaseVertex(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr, first_vertex);
    }
}

}  // namespace gt::gl
