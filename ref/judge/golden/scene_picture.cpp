#include "judge/golden/scene_picture.hpp"

#include "image/layers.hpp"
#include "image/picture.hpp"

namespace gt {

Image scene_picture(const Scene& scene, const Image& frame) {
    if (scene.terrain.technique.family == Family::landscape) return layer_picture(frame, "lit");
    Image picture{.width = frame.width, .height = frame.height};
    for (const char* name : {"R", "G", "B"}) picture.channels.push_back(*frame.find(name));
    return picture;
}

void mark_display_curve(const Scene& scene, Image& frame) {
    if (scene.terrain.technique.family == Family::landscape) return;
    for (Channel& channel : frame.channels) {
        const std::string layer = layer_of(channel.name);
        if (layer == "lit" || layer == "albedo") channel.transfer = Transfer::srgb;
    }
}

}  // namespace gt
