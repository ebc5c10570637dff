#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <mutex>
#include <vector>

#include "render/bins.hpp"
#include "render/render.hpp"

namespace gt {

/// Calls draw(tile, places) for each tile with a wanted pixel; `places` are that tile's indices in
/// options.pixels.
template <class Draw>
void for_each_tile(const Bins& bins, const RenderOptions& options, const Draw& draw) {
    std::vector<std::vector<std::size_t>> places(bins.size());
    for (std::size_t i = 0; i < options.pixels.size(); ++i)
        places[bins.index_of(options.pixels[i])].push_back(i);

    std::mutex reporting;
    std::size_t done = 0;
    tbb::parallel_for(std::size_t{0}, bins.size(), [&](std::size_t tile) {
        if (options.pixels.empty() || !places[tile].empty())
            draw(tile, std::span<const std::size_t>(places[tile]));
        if (options.progress) {
            const std::scoped_lock lock(reporting);
            options.progress(static_cast<double>(++done) / static_cast<double>(bins.size()));
        }
    });
}

}  // namespace gt
