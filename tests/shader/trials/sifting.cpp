#include <fmt/core.h>

#include <algorithm>

#include "judge/judge.hpp"
#include "render/raster/cover.hpp"
#include "render/render.hpp"
#include "trials.hpp"

namespace gt::trials {
namespace {

std::string inner_range_outside(const Scene& scene, const Tolerances& device, const Bounds& bounds) {
    const FrameTiles tiles(scene, {}, &device);
    Bounds inner;
    for (int top = 0; top < bounds.low.height; top += tile_side) {
        for (int left = 0; left < bounds.low.width; left += tile_side) {
            const Image& tile = tiles.at({left, top}, &inner);
            for (std::size_t c = 0; c < tile.channels.size(); ++c) {
                for (int i = 0; i < tile.width * tile.height; ++i) {
                    const Pixel pixel{left + i % tile.width, top + i / tile.width};
                    const std::size_t at = bounds.low.index(pixel.x, pixel.y);
                    const std::array ends{bounds.low.channels[c].values[at], inner.low.channels[c].values[i],
                                          inner.high.channels[c].values[i],
                                          bounds.high.channels[c].values[at]};
                    if (ends[1] < ends[0] || ends[2] > ends[3])
                        return fmt::format(
                            "at {},{} the inner range of {} is {} to {}, and its bounds {} to {}", pixel.x,
                            pixel.y, tile.channels[c].name, ends[1], ends[2], ends[0], ends[3]);
                }
            }
        }
    }
    return {};
}

}  // namespace

std::string sifting_fault(const Scene& scene, const Tolerances& device, const Bounds& bounds,
                          const Image& capture) {
    if (!has_inner_ranges(scene, device)) return {};
    if (std::string fault = inner_range_outside(scene, device, bounds); !fault.empty()) return fault;
    const Judgement whole = judge(scene, {}, capture, device, {.masks = false, .sample = capture.pixels()});
    const Judgement sifted =
        judge(scene, {}, capture, device, {.masks = false, .sample = capture.pixels() / 8});
    return sifted.outside == whole.outside && sifted.verdict.verdict == whole.verdict.verdict
               ? ""
               : "bounding only what inner ranges leave gives another verdict, or other pixels";
}

}  // namespace gt::trials
