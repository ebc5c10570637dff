#include "groundtruth/render.hpp"

#include "app/api/data.hpp"
#include "explain/diagnose/pixel_story.hpp"
#include "render/render.hpp"

namespace groundtruth {

Frame render(const Scene& scene) {
    auto data = std::make_shared<Frame::Data>();
    data->image = with_public_errors([&] { return gt::render(scene.data().scene).frame; });
    return Frame(std::move(data));
}

std::vector<TraceValue> trace(const Scene& scene, int x, int y) {
    const gt::PixelStory story = with_public_errors([&] {
        return gt::inspect_pixel(scene.data().scene, {x, y});
    });
    std::vector<TraceValue> values;
    values.reserve(story.trace.size());
    for (const gt::TraceValue& value : story.trace)
        values.push_back({value.stage, value.name, value.values, value.space});
    return values;
}

}  // namespace groundtruth
