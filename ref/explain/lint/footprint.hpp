#pragma once

#include <array>
#include <span>

#include "explain/lint/sketch.hpp"
#include "scene/volume.hpp"

namespace gt {

/// A volume seen from above.
class VolumeFootprint {
public:
    explicit VolumeFootprint(const Volume& volume);

    bool contains(Vec2d point) const;
    Vec2d at(Vec2d uv) const;
    std::array<Vec2d, 4> corners() const { return {at({0, 0}), at({1, 0}), at({1, 1}), at({0, 1})}; }
    double area() const { return size_.x * size_.y; }
    double area_shared_with(const VolumeFootprint& other) const;

private:
    Vec2d origin_, u_, v_, size_;
};

std::vector<VolumeFootprint> footprints(std::span<const Volume> volumes);

/// The ground under `region`, bluer for each volume over it and red where `marked`.
Image plan_picture(const Heightfield& ground, std::span<const Volume> volumes, const GroundRect& region,
                   const std::function<bool(Vec2d)>& marked);

}  // namespace gt
