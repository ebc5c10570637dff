#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "device/objects.hpp"
#include "device/uniforms.hpp"

namespace gt::gl {

/// An uninitialised texture of one level, read with no filter.
Object blank_texture(GLenum format, int width, int height);

/// A framebuffer and its colour textures. We draw upside down by OpenGL's lights, so that row 0 is the top,
/// quads start there, and ties on an edge follow the top-left rule.
class Target {
public:
    /// `depth` may be shared between targets.
    Target(int width, int height, const std::vector<GLenum>& formats, const Object* depth = nullptr);

    /// Draws go to the whole of it from now on.
    void bind() const;

    /// Binds it, and clears its colours to 0.
    void bind_cleared() const;

    /// One of its textures to a target of the same size and format.
    void copy_to(const Target& other, std::size_t index, bool turned_over) const;

    BoundTexture texture(std::size_t index) const { return {textures_[index].id()}; }

    /// Row by row. An sRGB texture gives its codes over 255.
    std::vector<std::array<float, 4>> read(std::size_t index) const;

    /// The same, given to `visit` a row at a time and on several threads, with the index of the row's first
    /// pixel.
    void read(std::size_t index,
              const std::function<void(std::size_t, std::span<const std::array<float, 4>>)>& visit) const;
    std::vector<std::uint32_t> read_integers() const;

private:
    std::size_t pixels() const {
        return static_cast<std::size_t>(width_) * static_cast<std::size_t>(height_);
    }

    int width_;
    int height_;
    Object framebuffer_{Kind::framebuffer};
    std::vector<Object> textures_;
};

/// Sends output i to attachment i of the bound framebuffer, and checks that the device can draw to it.
void draw_to_attachments(std::size_t count);

void clear_attachments(std::size_t count);

}  // namespace gt::gl
