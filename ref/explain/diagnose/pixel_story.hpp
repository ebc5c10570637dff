#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"
#include "render/render.hpp"

/// The per-pixel debugger behind `inspect`.
namespace gt {

/// One layer of one pixel. The lists have an entry for each of the layer's channels.
struct LayerComparison {
    std::string layer;
    std::vector<std::string> channels;
    std::vector<double> expected, low, high;
    std::vector<double> captured;  // Empty if the capture has no such layer to judge.
    bool outside = false;
};

struct PixelStory {
    std::string scene;
    Pixel pixel;
    std::string subject;  // "sky", "terrain" or "mesh NAME".
    std::vector<TraceValue> trace;

    // The rest is empty without a capture.
    std::vector<LayerComparison> layers;  // In the order a shader comes to them.
    std::string first_difference;         // The first layer outside its bounds, if there is one.
};

/// Throws InputError for a pixel that is not in the frame.
PixelStory inspect_pixel(const Scene& scene, Pixel pixel);

/// `capture` is of the camera's size and holds any of a frame's layers.
PixelStory inspect_pixel(const Scene& scene, Pixel pixel, const Image& capture, const Tolerances& tolerances);

std::string story_text(const PixelStory& story);

/// One object, as `inspect --json` prints it: docs/reference/json.md.
std::string story_json(const PixelStory& story);

}  // namespace gt
