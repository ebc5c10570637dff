#pragma once

#include <functional>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "scene/scene.hpp"

namespace gt {

/// A small piece of a mesh's surface.
struct SurfacePatch {
    Vec2d point;              // On the ground axes.
    double above_ground = 0;  // Straight up; negative if buried.
    double area = 0;
    double level = 0;  // The cosine of its tilt: 1 on a floor or ceiling, 0 on a wall.
};

/// One [[mesh]] entry that blends, with all its materials.
class BlendingSurface {
public:
    static std::vector<BlendingSurface> blending_in(const Scene& scene, std::span<const int> meshes);

    const Blend& blend() const { return parts_.front()->blend; }
    std::string place() const;

    void visit(const std::function<void(const SurfacePatch&)>& visitor) const;

    /// From above, over the ground and the volumes, red where `marked`.
    std::function<Image()> picture(std::function<bool(const SurfacePatch&)> marked) const;

private:
    explicit BlendingSurface(const Scene& scene) : scene_(&scene) {}

    const Scene* scene_;
    std::vector<const Mesh*> parts_;
    int most_cuts_ = 1;  // Along a triangle's edge.
};

}  // namespace gt
