#include "device/user/triangles.hpp"

#include <algorithm>
#include <array>

#include "scene/draw.hpp"

namespace gt::gl {
namespace {

MeshVertex terrain_vertex(const Scene& scene, int i, int j) {
    using GroundVector = Vec3<double, Ground>;
    const Heightfield& ground = scene.terrain.ground;
    const GroundVector normal = ground.vertex_normal(i, j);
    const auto along = [&](const GroundVector& axis) {
        return to_world(scene.space, normalize(axis - normal * dot(axis, normal)));
    };
    return {to_world(scene.space, ground.vertex(i, j)),
            to_world(scene.space, normal),
            along({1, 0, 0}),
            along({0, 1, 0}),
            {1.0 * i / (ground.columns - 1), 1.0 * j / (ground.rows - 1)}};
}

std::array<double, 4> source_of(const InputBinding& binding, const MeshVertex& vertex, const Camera& camera) {
    const auto padded = [&](const Vec3d& v) { return std::array{v.x, v.y, v.z, binding.constant[3]}; };
    switch (binding.source) {
        case InputSource::position:
            return padded(vertex.position);
        case InputSource::normal:
            return padded(vertex.normal);
        case InputSource::tangent:
            return padded(vertex.tangent);
        case InputSource::bitangent:
            return padded(vertex.bitangent);
        case InputSource::uv:
            return padded({vertex.uv.x, vertex.uv.y, binding.constant[2]});
        case InputSource::view:
            return padded(camera.orthographic ? -camera.forward
                                              : normalize(camera.position - vertex.position));
        default:
            return binding.constant;
    }
}

}  // namespace

Triangles::Triangles(const Scene& scene, const Mesh* mesh) {
    std::vector<std::uint32_t> indices;
    if (mesh == nullptr) {
        vertex_count_ = scene.terrain.ground.columns * scene.terrain.ground.rows;
        // Where the order of fragments matters, it is row by row.
        const bool any_order = std::ranges::all_of(scene.terrain.shader, [](const ShaderPass& pass) {
            return pass.state.is_opaque_but_for_its_mask();
        });
        add_patches(scene.terrain.ground, scene.space, any_order ? 32 : vertex_count_, indices);
    } else {
        vertex_count_ = static_cast<GLsizei>(mesh->geometry->vertices.size());
        for (const auto& corners : mesh->geometry->triangles)
            indices.insert(indices.end(), corners.begin(), corners.end());
        Part& whole = parts_.emplace_back(Part{.count = indices.size()});
        for (const MeshVertex& vertex : mesh->geometry->vertices) whole.box.add(vertex.position);
    }
    glBindBuffer(GL_ARRAY_BUFFER, indices_.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(4 * indices.size()), indices.data(),
                 GL_STATIC_DRAW);
    check_errors("uploading triangles");
}

void Triangles::add_patches(const Heightfield& ground, Space space, int side,
                            std::vector<std::uint32_t>& indices) {
    // Swapping y and z turns the winding over. The order of corners decides a flat input's value.
    constexpr std::array<std::array<int, 2>, 6> z_up{{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}};
    constexpr std::array<std::array<int, 2>, 6> y_up{{{0, 0}, {1, 1}, {1, 0}, {0, 0}, {0, 1}, {1, 1}}};
    const auto add_cell = [&](int i, int j, Part& part) {
        for (const auto& [right, down] : space == Space::faf ? y_up : z_up) {
            indices.push_back(static_cast<std::uint32_t>((j + down) * ground.columns + i + right));
            part.box.add(to_world(space, ground.vertex(i + right, j + down)));
        }
        part.count = indices.size() - part.first;
    };
    for (int top = 0; top < ground.rows - 1; top += side) {
        for (int left = 0; left < ground.columns - 1; left += side) {
            Part& part = parts_.emplace_back(Part{.first = indices.size()});
            for (int j = top; j < std::min(top + side, ground.rows - 1); ++j) {
                for (int i = left; i < std::min(left + side, ground.columns - 1); ++i) add_cell(i, j, part);
            }
        }
    }
}

Object Triangles::vertex_array() const {
    Object array(Kind::vertex_array);
    glBindVertexArray(array.id());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    return array;
}

void Triangles::draw(const View* view) const {
    std::vector<std::pair<double, const Part*>> shown;
    for (const Part& part : parts_) {
        if (view == nullptr) {
            shown.emplace_back(0, &part);
        } else if (view->may_show(part.box)) {
            shown.emplace_back(view->distance_to(part.box), &part);
        }
    }
    std::ranges::sort(shown);
    std::vector<GLsizei> counts;
    std::vector<const void*> offsets;
    for (const auto& [distance, part] : shown) {
        counts.push_back(static_cast<GLsizei>(part->count));
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
        offsets.push_back(reinterpret_cast<const void*>(4 * part->first));
    }
    glMultiDrawElements(GL_TRIANGLES, counts.data(), GL_UNSIGNED_INT, offsets.data(),
                        static_cast<GLsizei>(counts.size()));
}

Object vertex_buffer(const Scene& scene, const Mesh* mesh, const InputBinding& binding) {
    std::vector<float> values;
    const auto append = [&](const MeshVertex& vertex) {
        const std::array<double, 4> source = source_of(binding, vertex, scene.camera);
        for (const int from : binding.swizzle)
            values.push_back(static_cast<float>(source.at(static_cast<std::size_t>(from))));
    };
    if (mesh != nullptr && mesh->draw) {
        const Draw& draw = *mesh->draw;
        const bool position = binding.source == InputSource::position;
        const bool turned =
            position && (draw.viewport[3] < 0) != is_bottom_up(mesh->shader.back().pixel->api);
        for (std::size_t i = 0; i < mesh->geometry->vertices.size(); ++i) {
            const auto [x, y, z, w] = position ? draw.position(i) : draw.pick(i, binding.swizzle);
            for (const double value : {x, turned ? -y : y, z, w}) values.push_back(static_cast<float>(value));
        }
    } else if (mesh != nullptr) {
        std::ranges::for_each(mesh->geometry->vertices, append);
    } else {
        for (int j = 0; j < scene.terrain.ground.rows; ++j) {
            for (int i = 0; i < scene.terrain.ground.columns; ++i) append(terrain_vertex(scene, i, j));
        }
    }
    Object buffer(Kind::buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(4 * values.size()), values.data(), GL_STATIC_DRAW);
    check_errors("uploading vertices");
    return buffer;
}

void feed_attribute(GLint location, const Object& buffer) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
    glEnableVertexAttribArray(static_cast<GLuint>(location));
    glVertexAttribPointer(static_cast<GLuint>(location), 4, GL_FLOAT, GL_FALSE, 0, nullptr);
}

}  // namespace gt::gl
