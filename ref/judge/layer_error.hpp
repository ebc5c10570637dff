#pragma once

#include <map>
#include <vector>

#include "image/frame.hpp"
#include "image/image.hpp"
#include "judge/histogram.hpp"
#include "judge/verdict.hpp"

/// The two images are of one size, and `reference` holds `object` and every channel of the layer.
namespace gt {

/// The layers of a frame of which the image holds any channel.
std::vector<FrameLayer> layers_held(const FrameLayout& layout, const Image& image);

/// Each pixel's error, as LayerError defines it; infinite where `other` is NaN or infinite.
Plane frame_errors(const Image& reference, const Image& other, const FrameLayer& layer);

/// A layer's error over the parts of a frame, in whatever order they come.
class ErrorTally {
public:
    void add(Pixel corner, const Image& reference, const Image& other, const FrameLayer& layer);
    void merge(const ErrorTally& other);
    LayerError total(std::string layer) const;

private:
    std::size_t pixels_ = 0;
    std::int64_t differing_ = 0;
    double max_ = 0;
    std::map<std::pair<int, int>, double> sums_;  // By corner, so that they are added in one order.
    Histogram off_the_sky_;
};

LayerError layer_error(const Image& reference, const Image& other, const FrameLayer& layer);

}  // namespace gt
