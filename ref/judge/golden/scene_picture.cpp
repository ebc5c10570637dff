#include "judge/golden/scene_picture.hpp"

#include "image/layers.hpp"
#include "image/picture.hpp"

namespace gt {

Image scene_picture(const Scene& scene, const Image& frame) {
    Image shown{.width = frame.width, .height = frame.height};
    const ImageLayer layer = find_layer(frame, main_layer(frame));
    for (const Channel* channel : layer.channels) shown.channels.push_back(*channel);
    mark_display_curve(scene, shown);
    return shown.channels[0].transfer == Transfer::srgb ? shown : frame_picture(shown);
}

void mark_display_curve(const Scene& scene, Image& frame) {
    if (scene.terrain.technique.family == Family::landscape) return;
    for (const ImageLayer& layer : layers_of(frame)) {
        if (!is_colour(layer)) continue;
        for (const Channel* channel : layer.channels) frame.find(channel->name)->transfer = Transfer::srgb;
    }
}

}  // namespace gt
