#include "judge/judge.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "judge/compare/regions.hpp"
#include "judge/layer_error.hpp"
#include "judge/layer_tally.hpp"
#include "scene/frame_layout.hpp"

namespace gt {

void refuse_unfit_capture(const Scene& scene, const Image& capture) {
    if (layers_held(frame_layout(scene, true), capture).empty()) {
        throw InputError("the capture has no layer to judge; it needs one of " + frame_layout(scene).names());
    }
    if (capture.width != scene.camera.width || capture.height != scene.camera.height) {
        throw InputError(
            fmt::format("the capture is {0} x {1} and the scene's camera {2} x {3}; capture again, or --set "
                        "camera.size=[{0},{1}]",
                        capture.width, capture.height, scene.camera.width, scene.camera.height));
    }
}

namespace {

/// One capture's pass over the bounds. Tiles do not overlap, so threads share the planes.
class Trial {
public:
    Trial(const Scene& scene, const Image& reference, const Image& capture)
        : capture_(&capture),
          layers_(judged_layers(scene, reference, capture)),
          outside_(layers_.size(), PixelMask(capture.pixels())),
          undecided_(outside_),
          first_excess_(capture.pixels(), 0.0F) {
        for (const FrameLayer& layer : layers_) blank_.emplace_back(layer, reference, capture);
    }

    void add_tile(Pixel corner, const Bounds& tile) {
        std::vector<LayerTally>& tallies = tallies_.local();
        if (tallies.empty()) tallies = blank_;
        for (std::size_t k = 0; k < layers_.size(); ++k) {
            for (int y = 0; y < tile.low.height; ++y) {
                for (int x = 0; x < tile.low.width; ++x) {
                    const std::size_t index = capture_->index(corner.x + x, corner.y + y);
                    const auto [amount, undecided] = tallies[k].add(index, tile, tile.low.index(x, y));
                    undecided_[k][index] = undecided ? 1 : 0;
                    if (amount > 0) mark(k, index, amount);
                }
            }
        }
    }

    std::vector<LayerVerdict> layer_verdicts(const Image& reference) const {
        std::vector<LayerVerdict> verdicts;
        for (std::size_t k = 0; k < layers_.size(); ++k) {
            LayerTally total = blank_[k];
            for (const std::vector<LayerTally>& tallies : tallies_) total.merge(tallies[k]);
            verdicts.push_back(total.verdict());
            verdicts.back().error = layer_error(reference, *capture_, layers_[k]);
        }
        return verdicts;
    }

    /// Fills in where the k-th judged layer fails. No earlier layer may fail anywhere.
    void locate(std::size_t k, const std::function<Bounds(std::span<const Pixel>)>& bounds_of,
                CaptureVerdict& verdict) {
        for (std::size_t i = 0; i < first_excess_.size(); ++i) {
            if (outside_[k][i] == 0) first_excess_[i] = 0;
        }
        const std::vector<Region> regions =
            find_regions(first_excess_, capture_->width, 0, RegionOrder::largest, 5);
        std::vector<Pixel> pixels(regions.size());
        std::ranges::transform(regions, pixels.begin(), &Region::worst);
        const Bounds bounds = bounds_of(pixels);
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            verdict.worst.push_back(blank_[k].offender(capture_->index(pixels[i].x, pixels[i].y), bounds, i));
            verdict.worst.back().pixel = pixels[i];
        }
        verdict.first_layer = layers_[k].name;
        verdict.worst_region = {regions[0].corner, regions[0].width, regions[0].height, regions[0].pixels};
    }

    std::int64_t pixels_outside() const {
        return std::ranges::count_if(first_excess_, [](float amount) { return amount > 0; });
    }
    std::vector<PixelMask>& outside() { return outside_; }
    const std::vector<PixelMask>& undecided() const { return undecided_; }

private:
    void mark(std::size_t k, std::size_t index, double amount) {
        outside_[k][index] = 1;
        if (first_excess_[index] == 0)
            first_excess_[index] = std::max(static_cast<float>(amount), std::numeric_limits<float>::min());
    }

    const Image* capture_;
    std::vector<FrameLayer> layers_;
    std::vector<LayerTally> blank_;
    tbb::enumerable_thread_specific<std::vector<LayerTally>> tallies_;
    std::vector<PixelMask> outside_;
    std::vector<PixelMask> undecided_;
    Plane first_excess_;  // Of the first layer in which the pixel fails; 0 where none does.
};

Image mask_image(const CaptureVerdict& verdict, const std::vector<PixelMask>& masks, int width, int height) {
    Image image{.width = width, .height = height};
    for (std::size_t k = 0; k < masks.size(); ++k)
        std::ranges::copy(masks[k], image.add(verdict.layers[k].name()).values.begin());
    return image;
}

}  // namespace

std::vector<FrameLayer> judged_layers(const Scene& scene, const Image& reference, const Image& capture) {
    return layers_held(frame_layout(scene, holds_weights(reference)), capture);
}

double excess(const Channel& captured, std::size_t index, ValueRange bounds) {
    const double value = captured.values[index];
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (value >= bounds.low && value <= bounds.high) return 0;
    if (!std::isfinite(value)) return bounds.low == -infinity && bounds.high == infinity ? 0 : infinity;
    const ValueRange truth = true_range(captured, index);
    return std::max({0.0, bounds.low - truth.high, truth.low - bounds.high});
}

Judgement judge(const Scene& scene, const Image& reference, const Image& capture, const Latitude& latitude,
                const JudgeOptions& options) {
    refuse_unfit_capture(scene, capture);
    const bool weights = holds_weights(reference) && holds_weights(capture);
    Trial trial(scene, reference, capture);
    stream_bounds(scene, latitude, {.simd = options.simd, .weights = weights, .progress = options.progress},
                  [&trial](Pixel corner, const Bounds& tile) { trial.add_tile(corner, tile); });

    CaptureVerdict verdict{.layers = trial.layer_verdicts(reference)};
    verdict.outside = trial.pixels_outside();
    for (const LayerVerdict& layer : verdict.layers) {
        verdict.undecided = std::max(verdict.undecided, layer.undecided);
        verdict.margin = std::min(verdict.margin, layer.margin);
    }
    weigh_subjects(subjects_of(scene, reference, options.user_passes), reference, trial.undecided(),
                   options.max_undecided, verdict);
    if (verdict.outside > 0) {
        verdict.verdict = Verdict::fail;
        std::size_t first = 0;
        while (verdict.layers[first].outside == 0) ++first;
        const auto bounds_of = [&](std::span<const Pixel> pixels) {
            return render_bounds(scene, latitude,
                                 {.simd = options.simd, .pixels = pixels, .weights = weights});
        };
        trial.locate(first, bounds_of, verdict);
    } else if (!verdict.doubt.empty()) {
        verdict.verdict = Verdict::inconclusive;
    }
    return {std::move(verdict), std::move(trial.outside()), trial.undecided()};
}

Image outside_image(const Judgement& judgement, int width, int height) {
    return mask_image(judgement.verdict, judgement.outside, width, height);
}

Image undecided_image(const Judgement& judgement, int width, int height) {
    return mask_image(judgement.verdict, judgement.undecided, width, height);
}

}  // namespace gt
