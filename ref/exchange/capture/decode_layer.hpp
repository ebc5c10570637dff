#pragma once

#include <string>
#include <vector>

#include "exchange/capture/layer_table.hpp"
#include "exchange/capture/sources.hpp"
#include "image/frame.hpp"

namespace gt {

enum class CaptureOrigin { other, high_res_shot, movie_render_queue };

struct DecodedLayer {
    std::vector<Channel> channels;
    std::string assumption;  // Empty for a frame's own channels, which need none.
    bool curved_normals = false;
};

/// Takes the layer's channels out of `source` and undoes their encoding.
DecodedLayer decode_layer(const FrameLayer& layer, Source source, const LayerRule& rule,
                          CaptureOrigin origin);

}  // namespace gt
