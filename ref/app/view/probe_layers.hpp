#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"
#include "image/layers.hpp"
#include "scene/scene.hpp"

/// The viewer's layers beyond a frame's own: weights, projections, pages and their levels.
namespace gt {

struct ProbeLayer {
    ImageLayer layer;
    std::string style;  // For web/paint.js.
};

/// Takes the probes' channels out of `frame`, which keeps the scene's own. Those that say nothing of this
/// scene are dropped, page and level become -1 where no page is read, and projections 0 where no
/// layer that uses them has weight.
Image take_probes(const Scene& scene, Image& frame);

/// They point into `probes`.
std::vector<ProbeLayer> probe_layers(const Image& probes);

}  // namespace gt
