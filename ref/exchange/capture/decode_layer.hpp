#pragma once

#include <string>
#include <vector>

#include "exchange/capture/layer_table.hpp"
#include "exchange/capture/sources.hpp"
#include "exchange/capture/unreal_forms.hpp"
#include "image/frame.hpp"

namespace gt {

struct DecodedLayer {
    std::vector<Channel> channels;
    std::string assumption;  // Empty for a frame's own channels, which need none.
    bool curved_normals = false;
    std::string_view narrower_target;  // Not empty if the values look as if they passed through one.
};

/// Takes the layer's channels out of `source` and undoes their encoding.
DecodedLayer decode_layer(const FrameLayer& layer, Source source, const LayerRule& rule,
                          CaptureOrigin origin);

}  // namespace gt
