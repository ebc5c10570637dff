#pragma once

#include "render/raster/cover.hpp"

namespace gt {

/// Which of the triangles over a pixel shows. With no depth test, the last drawn does.
enum class Winner { nearest, last };

void cover_exactly(const Tile& tile, Winner winner, Cover& cover);
void cover_possibly(const Tile& tile, const Projection& projection, Winner winner, Cover& cover);

}  // namespace gt
