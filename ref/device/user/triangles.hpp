#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "device/objects.hpp"
#include "device/view.hpp"
#include "scene/draw.hpp"

namespace gt::gl {

/// A draw's geometry on the device.
class Triangles {
public:
    /// Both must outlive it.
    Triangles(const Scene& scene, const Draw& draw);

    const Box& box() const { return box_; }

    /// Four floats for each vertex, uploaded once.
    const Object& attribute(const InputBinding& binding);

    /// Draws with the current program, whose attribute at each location is fed from that buffer: the parts
    /// that may show, nearest first, or with no view all.
    void draw(const std::map<GLint, const Object*>& attributes, const View* view) const;

    /// With positions at location 0, as place.vert has them.
    void draw_plain(const View& view) { draw({{0, &attribute({InputSource::position})}}, &view); }

    /// The clip positions that the current program gives the vertices.
    Object capture_positions(const std::map<GLint, const Object*>& attributes) const;

private:
    struct Part {
        Box box;
        std::size_t first = 0;
        std::size_t count = 0;
    };

    void add_patches(int side, std::vector<std::uint32_t>& indices);
    Object vertex_array(const std::map<GLint, const Object*>& attributes) const;

    const Scene& scene_;
    const Draw& draw_;
    Object indices_{Kind::buffer};
    std::vector<Part> parts_;
    Box box_;
    std::map<std::tuple<InputSource, std::array<int, 4>, std::array<double, 4>>, Object> attributes_;
};

}  // namespace gt::gl
