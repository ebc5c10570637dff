#include "render/frame_image.hpp"

#include <algorithm>

namespace gt {

void fit_frame(Image& image, const FrameLayout& layout, int width, int height) {
    if (image.width == width && image.height == height &&
        std::ranges::equal(image.channels, layout.channels(), {}, &Channel::name))
        return;
    image = {width, height};
    for (const std::string& name : layout.channels()) image.add(name);
}

void fit_frame(Image& image, const FrameLayout& layout, const Camera& camera, const RenderOptions& options) {
    if (options.pixels.empty()) {
        fit_frame(image, layout, camera.width, camera.height);
    } else {
        fit_frame(image, layout, static_cast<int>(options.pixels.size()), 1);
    }
}

std::vector<double> sky_values(const FrameLayout& layout, const Light& light) {
    std::vector<double> values(layout.channels().size());
    if (const FrameLayer* lit = layout.find("lit")) {
        for (int c = 0; c < 3; ++c) values[lit->first + c] = light.sky[c];
    }
    return values;
}

}  // namespace gt
