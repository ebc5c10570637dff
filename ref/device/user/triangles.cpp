#include "device/user/triangles.hpp"

#include <algorithm>
#include <array>

#include "core/parallel.hpp"

namespace gt::gl {

Triangles::Triangles(const Scene& scene, const Draw& draw) : scene_(scene), draw_(draw) {
    std::vector<std::uint32_t> indices;
    // A grid goes in square patches, so that a view or a page draws only those it needs; but row by row where
    // order matters.
    const bool any_order =
        std::ranges::all_of(draw.passes, &RenderState::is_opaque_but_for_its_mask, &ShaderPass::state);
    add_patches(any_order ? 32 : std::max(draw.grid->columns, draw.grid->rows), indices);
    Part& whole =
        parts_.emplace_back(Part{.first = indices.size(), .count = 3 * draw.triangles->triangles.size()});
    for (const auto& corners : draw.triangles->triangles)
        indices.insert(indices.end(), corners.begin(), corners.end());
    for (const MeshVertex& vertex : draw.triangles->vertices) whole.box.add(vertex.position);
    std::erase_if(parts_, [](const Part& part) { return part.count == 0; });
    for (const Part& part : parts_) {
        box_.add(part.box.low);
        box_.add(part.box.high);
    }
    glBindBuffer(GL_ARRAY_BUFFER, indices_.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(4 * indices.size()), indices.data(),
                 GL_STATIC_DRAW);
    check_errors("uploading triangles");
}

void Triangles::add_patches(int side, std::vector<std::uint32_t>& indices) {
    const Heightfield& ground = *draw_.grid;
    // Swapping y and z turns the winding over. The order of corners decides a flat input's value.
    constexpr std::array<std::array<int, 2>, 6> z_up{{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}};
    constexpr std::array<std::array<int, 2>, 6> y_up{{{0, 0}, {1, 1}, {1, 0}, {0, 0}, {0, 1}, {1, 1}}};
    const auto add_cell = [&](int i, int j, Part& part) {
        for (const auto& [right, down] : scene_.space == Space::faf ? y_up : z_up) {
            indices.push_back(static_cast<std::uint32_t>((j + down) * ground.columns + i + right));
            part.box.add(to_world(scene_.space, ground.vertex(i + right, j + down)));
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

const Object& Triangles::attribute(const InputBinding& binding) {
    const auto [entry, is_new] =
        attributes_.try_emplace({binding.source, binding.swizzle, binding.constant}, Kind::buffer);
    if (!is_new) return entry->second;
    std::vector<std::array<float, 4>> values(draw_.vertex_count());
    for_each_index(static_cast<int>(values.size()), [&](int i) {
        std::ranges::transform(draw_.input(scene_, binding, i), values[i].begin(),
                               [](double v) { return static_cast<float>(v); });
    });
    glBindBuffer(GL_ARRAY_BUFFER, entry->second.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(16 * values.size()), values.data(), GL_STATIC_DRAW);
    check_errors("uploading vertices");
    return entry->second;
}

Object Triangles::vertex_array(const std::map<GLint, const Object*>& attributes) const {
    Object array(Kind::vertex_array);
    glBindVertexArray(array.id());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    for (const auto& [location, buffer] : attributes) {
        glBindBuffer(GL_ARRAY_BUFFER, buffer->id());
        glEnableVertexAttribArray(static_cast<GLuint>(location));
        glVertexAttribPointer(static_cast<GLuint>(location), 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    }
    return array;
}

void Triangles::draw(const std::map<GLint, const Object*>& attributes, const View* view) const {
    std::vector<std::pair<double, const Part*>> shown;
    for (const Part& part : parts_) {
        if (view == nullptr || view->may_show(part.box))
            shown.emplace_back(view == nullptr ? 0 : view->distance_to(part.box), &part);
    }
    std::ranges::sort(shown);
    std::vector<GLsizei> counts;
    std::vector<const void*> offsets;
    for (const auto& [distance, part] : shown) {
        counts.push_back(static_cast<GLsizei>(part->count));
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
        offsets.push_back(reinterpret_cast<const void*>(4 * part->first));
    }
    const Object array = vertex_array(attributes);
    glMultiDrawElements(GL_TRIANGLES, counts.data(), GL_UNSIGNED_INT, offsets.data(),
                        static_cast<GLsizei>(counts.size()));
}

Object Triangles::capture_positions(const std::map<GLint, const Object*>& attributes) const {
    const Object array = vertex_array(attributes);
    Object positions(Kind::buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, positions.id());
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, static_cast<GLsizeiptr>(16 * draw_.vertex_count()), nullptr,
                 GL_STREAM_COPY);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(draw_.vertex_count()));
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    return positions;
}

}  // namespace gt::gl
