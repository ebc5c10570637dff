#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "device/objects.hpp"
#include "scene/target_storage.hpp"

namespace gt::gl {

GLenum format_of(TargetStorage storage);

/// A texture to draw to: of colour, or of depth and stencil. Unless it is upright, we draw upside down by
/// OpenGL's lights, so that row 0 is the top, quads start there, and ties on an edge follow the top-left
/// rule. Pixels are numbered from the top either way.
class Target {
public:
    Target(int width, int height, GLenum format, bool upright = false);

    GLuint texture() const { return texture_.id(); }

    /// Draws go to the whole of it alone from now on.
    void bind() const;

    /// Binds it too. Of depth, the first number counts, and the stencil becomes 0.
    void clear(const std::array<float, 4>& value = {}) const;
    void clear_as(bool upright, const std::array<float, 4>& value = {});

    Target copy(bool upright) const;

    /// Turns its picture over if it is not that way up.
    Target& turned(bool upright);

    /// For depth, a texel is the depth and the stencil.
    void store(bool upright, const std::function<std::array<float, 4>(std::size_t pixel)>& texel_of);

    /// Gives `visit` a row at a time, on several threads, with its first pixel's number. An sRGB texture
    /// gives its codes over 255.
    void read(const std::function<void(std::size_t, std::span<const std::array<float, 4>>)>& visit) const;
    std::vector<std::array<float, 4>> read() const;
    std::vector<std::uint32_t> read_integers() const;

private:
    std::size_t pixels() const {
        return static_cast<std::size_t>(width_) * static_cast<std::size_t>(height_);
    }
    std::size_t stored_at(std::size_t pixel) const;
    bool is_depth() const { return format_ == GL_DEPTH24_STENCIL8 || format_ == GL_DEPTH32F_STENCIL8; }

    int width_;
    int height_;
    GLenum format_;
    bool upright_;
    Object texture_{Kind::texture};
    Object framebuffer_{Kind::framebuffer};
};

/// Sends output i to attachment i of the bound framebuffer, and checks that the device can draw to it.
void draw_to_attachments(std::size_t count);

}  // namespace gt::gl
