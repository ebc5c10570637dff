#pragma once

#include <vector>

#include "image/frame.hpp"
#include "image/image.hpp"
#include "scene/scene.hpp"

/// The layers of a scene's frame.
namespace gt {

/// Object, depth and position; the frame's own layers that something writes; then those that shaders name.
/// Then the spare layers. A draw leaves at 0 what it does not write. With `weights`, a built-in terrain adds
/// the eight final weights of its layers, weight.0 to weight.7, after all other channels.
FrameLayout frame_layout(const Scene& scene, bool weights = false);

/// A component that one of the frame's own layers has no place for is a layer of one channel: albedo.A and
/// normal.A; roughness_g, roughness_b and roughness.A; and the same of fade.
bool is_spare_channel(std::string_view channel);

/// All of a frame's own layers that any scene has, with alpha and weights.
FrameLayout widest_built_in_layout();

/// Whether a frame or a capture has any of those weights.
bool holds_weights(const Image& image);

/// The frame's channel for each component of the output at `location`, from the first component on. An
/// output that gives no layer has none.
std::vector<std::size_t> output_channels(const FrameLayout& layout, const ShaderPass& pass, int location);

}  // namespace gt
