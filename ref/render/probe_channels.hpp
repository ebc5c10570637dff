#pragma once

#include "render/render.hpp"

namespace gt {

/// Adds the channels that options.probes names, from the scalar kernels.
void add_probe_channels(const Scene& scene, RenderOptions options, Image& frame);

}  // namespace gt
