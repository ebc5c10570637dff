#include "explain/diagnose/pixel_story.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "judge/judge.hpp"
#include "scene/draw.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

std::string subject_of(const Scene& scene, const std::vector<TraceValue>& trace) {
    const auto result = std::ranges::find_if(
        trace, [](const TraceValue& v) { return v.stage == "result" && v.name == "object"; });
    const auto object = static_cast<int>(result->values[0]);
    for (const Draw& draw : draws_of(scene)) {
        if (draw.object == object)
            return fmt::format("{}{}{}", draw.noun, draw.name.empty() ? "" : " ", draw.name);
    }
    return "sky";
}

}  // namespace

PixelStory inspect_pixel(const Scene& scene, Pixel pixel) {
    const Camera& camera = scene.camera;
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= camera.width || pixel.y >= camera.height) {
        throw InputError(
            fmt::format("pixel {},{} is not in the frame, which runs from 0,0 at the top left to {},{}",
                        pixel.x, pixel.y, camera.width - 1, camera.height - 1));
    }
    PixelStory story{.scene = scene.name, .pixel = pixel, .trace = trace_pixel(scene, pixel)};
    story.subject = subject_of(scene, story.trace);
    return story;
}

PixelStory inspect_pixel(const Scene& scene, Pixel pixel, const Image& capture,
                         const Tolerances& tolerances) {
    if (capture.width != scene.camera.width || capture.height != scene.camera.height) {
        throw InputError(fmt::format("the capture is {} x {}; it must be {} x {}, the scene's camera.size",
                                     capture.width, capture.height, scene.camera.width, scene.camera.height));
    }
    PixelStory story = inspect_pixel(scene, pixel);
    const RenderOptions options{.pixels = {&pixel, 1}, .weights = holds_weights(capture)};
    const Bounds bounds = render_bounds(scene, tolerances, options);
    const std::size_t index = capture.index(pixel.x, pixel.y);
    const FrameLayout layout = frame_layout(scene, options.weights);
    for (const FrameLayer& layer : layout.layers()) {
        const auto result = std::find_if(story.trace.rbegin(), story.trace.rend(),
                                         [&](const TraceValue& v) { return v.name == layer.name; });
        const bool held = std::ranges::any_of(
            layer.channels, [&](const auto& name) { return capture.find(name) != nullptr; });
        LayerComparison comparison{.layer = layer.name};
        for (std::size_t c = 0; c < layer.channels.size(); ++c) {
            const Channel* captured = capture.find(layer.channels[c]);
            if (held && captured == nullptr) continue;
            const ValueRange range{bounds.low.channels[layer.first + c].values[0],
                                   bounds.high.channels[layer.first + c].values[0]};
            comparison.channels.push_back(layer.channels[c]);
            // Only a pixel of the terrain has weights in its trace.
            comparison.expected.push_back(result == story.trace.rend() ? 0 : result->values[c]);
            comparison.low.push_back(range.low);
            comparison.high.push_back(range.high);
            if (!held) continue;
            comparison.captured.push_back(captured->values[index]);
            comparison.outside |= excess(*captured, index, range) > 0;
        }
        if (comparison.outside && story.first_difference.empty()) story.first_difference = layer.name;
        story.layers.push_back(comparison);
    }
    return story;
}

}  // namespace gt
