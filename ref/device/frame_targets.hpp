#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "device/target.hpp"
#include "image/frame.hpp"
#include "scene/scene.hpp"

namespace gt::gl {

/// What all the draws of a scene go into: a target for each layer, and depth and stencil.
class FrameTargets {
public:
    /// The scene must outlive it.
    explicit FrameTargets(const Scene& scene);

    const FrameLayout& layout() const { return layout_; }
    Target& depth() { return depth_; }

    /// Each pixel's offset from the camera, and its object. Null with no camera.
    Target* places() { return places_ ? &*places_ : nullptr; }

    /// By location.
    std::vector<Target*> outputs_of(const ShaderPass& last);

    /// Each layer of which the pass leaves out some channels, with the first of those.
    std::vector<std::pair<Target*, std::size_t>> unwritten_by(const ShaderPass& last);

    /// To the sky, or what the scene's target holds at first.
    void reset(bool upright, bool reversed_depth);

    /// The channels that a device gives, in the frame's order. `origin` is that of the places.
    Image read(const Vec3d& origin) const;

private:
    struct Held {
        std::vector<std::size_t> channels;  // The frame's.
        std::size_t stored;                 // As many as the engine's target has.
        TargetStorage storage;
        Target target;
    };

    const Scene& scene_;
    FrameLayout layout_;
    std::map<std::string, Held> layers_;
    Target depth_;
    std::optional<Target> places_;
};

}  // namespace gt::gl
