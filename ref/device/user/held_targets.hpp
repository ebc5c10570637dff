#pragma once

#include "device/target.hpp"
#include "image/image.hpp"
#include "scene/target_storage.hpp"

namespace gt::gl {

GLenum format_of(TargetStorage storage);

/// Colour targets with depth and stencil, which hold what was drawn before. Planes run from the top row, and
/// `upright` says that the targets' rows run from the bottom.
class HeldTargets {
public:
    /// `storage` is by location. A `depth_bits` of 32 is float.
    HeldTargets(int width, int height, std::vector<TargetStorage> storage, int depth_bits);

    void bind() const { target_.bind(); }

    /// A null plane is 0, or 1 for alpha.
    void store(std::size_t location, const std::array<const Plane*, 4>& planes, bool upright) const;
    void store_tests(const Plane& depth, const Plane& stencil, bool upright) const;

    std::array<Plane, 4> read(std::size_t location, bool upright) const;
    void read_tests(Plane& depth, Plane& stencil, bool upright) const;

private:
    std::size_t stored_at(std::size_t pixel, bool upright) const;
    std::size_t pixels() const {
        return static_cast<std::size_t>(width_) * static_cast<std::size_t>(height_);
    }

    int width_, height_;
    std::vector<TargetStorage> storage_;
    Object depth_;
    Target target_;
};

}  // namespace gt::gl
