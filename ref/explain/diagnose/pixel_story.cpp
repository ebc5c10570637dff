#include "explain/diagnose/pixel_story.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "image/frame.hpp"
#include "judge/judge.hpp"

namespace gt {
namespace {

std::string subject_of(const Scene& scene, const std::vector<TraceValue>& trace) {
    const auto result = std::ranges::find_if(
        trace, [](const TraceValue& v) { return v.stage == "result" && v.name == "object"; });
    const auto object = static_cast<int>(result->values[0]);
    if (object < first_mesh_object) return object == sky_object ? "sky" : "terrain";
    return "mesh " + std::ranges::find(scene.meshes, object, &Mesh::object)->name;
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

PixelStory inspect_pixel(const Scene& scene, Pixel pixel, const Image& capture, const Latitude& latitude) {
    if (capture.width != scene.camera.width || capture.height != scene.camera.height) {
        throw InputError(fmt::format("the capture is {} x {}; it must be {} x {}, the scene's camera.size",
                                     capture.width, capture.height, scene.camera.width, scene.camera.height));
    }
    PixelStory story = inspect_pixel(scene, pixel);
    const Bounds bounds = render_bounds(scene, latitude, {.pixels = {&pixel, 1}});
    const std::size_t index = capture.index(pixel.x, pixel.y);
    for (const FrameLayer& layer : frame_layers) {
        const auto result = std::ranges::find_if(
            story.trace, [&](const TraceValue& v) { return v.stage == "result" && v.name == layer.name; });
        LayerComparison comparison{.layer = std::string(layer.name), .expected = result->values};
        const bool held =
            std::ranges::all_of(layer.channels(), [&](auto name) { return capture.find(name) != nullptr; });
        for (std::size_t channel = layer.first; channel < layer.first + layer.count; ++channel) {
            const ValueRange range{bounds.low.channels[channel].values[0],
                                   bounds.high.channels[channel].values[0]};
            comparison.low.push_back(range.low);
            comparison.high.push_back(range.high);
            if (!held) continue;
            const Channel& captured = *capture.find(frame_channels[channel]);
            comparison.captured.push_back(captured.values[index]);
            comparison.outside |= excess(captured, index, range) > 0;
        }
        if (comparison.outside && story.first_difference.empty()) story.first_difference = layer.name;
        story.layers.push_back(comparison);
    }
    return story;
}

}  // namespace gt
