#pragma once

#include <map>
#include <vector>

#include "device/objects.hpp"
#include "device/uniforms.hpp"
#include "scene/volume.hpp"

namespace gt::gl {

/// The physical pages of one volume: array textures of colour, normal and roughness, and height.
/// A layer holds one page, or a column of them if the device has too few layers.
class PagePool {
public:
    PagePool(const Volume& volume, int slots);

    int slots() const { return slots_; }

    /// Clears a slot, and sends draws to it less `inset` texels on each side. Leaves the scissor test on.
    void begin_page(int slot, int inset) const;

    /// After the last page. Has the driver compress them if the volume asks for that.
    void finish() const;

    Uniforms uniforms() const;

private:
    Object allocate(GLenum format) const;

    int side_;
    int slots_;
    int slots_per_layer_;
    int layers_;
    Object framebuffer_{Kind::framebuffer};
    std::vector<Object> drawn_;
    std::map<std::size_t, Object> compressed_;  // Read in place of the drawn one of that index.
};

}  // namespace gt::gl
