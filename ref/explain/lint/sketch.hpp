#pragma once

#include <functional>

#include "explain/lint/grid.hpp"
#include "image/image.hpp"
#include "scene/heightfield.hpp"

/// The findings' pictures: a grey backdrop with the fault in red. Rows and columns run as in the heightmap.
namespace gt {

inline constexpr Rgb<double> fault_red{1, 0.1, 0.1};

/// A rectangle on the ground axes.
struct GroundRect {
    Vec2d low, high;

    Vec2d size() const { return high - low; }
    Vec2d at(Vec2d uv) const { return {mix(low.x, high.x, uv.x), mix(low.y, high.y, uv.y)}; }
    void include(Vec2d point);

    /// With a margin, and never without area.
    GroundRect padded() const;
};

/// `colour` takes a position from 0 to 1 across a picture with the proportions of `size`.
Image sketch(Vec2d size, const std::function<Rgb<double>(Vec2d)>& colour);

/// The terrain's relief, lit from the top left; dark where there is no terrain.
Rgb<double> relief(const Heightfield& ground, Vec2d point);

/// Marks every cell above 0, the larger the redder, over `backdrop`. One cell among millions still shows.
std::function<Image()> field_picture(const FloatGrid& field, Vec2d size,
                                     std::function<Rgb<double>(Vec2d)> backdrop);

/// For a field that covers the terrain.
std::function<Image()> terrain_picture(const FloatGrid& field, const Heightfield& ground);

/// Over one channel of the texture that the field covers.
std::function<Image()> texture_picture(const FloatGrid& field, const TextureChannel& backdrop);

/// A few pixels around a position from 0 to 1 across the picture.
void put_dot(Image& picture, Vec2d uv, const Rgb<double>& colour, int radius);

}  // namespace gt
