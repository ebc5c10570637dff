#include "judge/judge.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/split_mix.hpp"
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

/// Makes `part` the pixels of `whole` under a tile.
void cut(const Image& whole, Pixel corner, const Image& tile, Image& part) {
    part.width = tile.width;
    part.height = tile.height;
    for (std::size_t c = 0; c < whole.channels.size(); ++c) {
        const Channel& from = whole.channels[c];
        if (c == part.channels.size())
            part.channels.push_back({from.name, {}, from.precision, from.transfer, from.history});
        Plane& to = part.channels[c].values;
        to.resize(part.pixels());
        for (int y = 0; y < part.height; ++y)
            std::copy_n(&from.values[whole.index(corner.x, corner.y + y)], part.width, &to[part.index(0, y)]);
    }
}

/// One capture's pass over the bounds. Tiles do not overlap, so threads share the planes.
class Trial {
public:
    Trial(const Scene& scene, std::vector<FrameLayer> layers, const Image& capture,
          const JudgeOptions& options)
        : capture_(capture),
          options_(options),
          layers_(std::move(layers)),
          tallies_(Tallies{{layers_.begin(), layers_.end()},
                           SubjectTally(subjects_of(scene, options.user_passes), layers_.size())}),
          outside_(layers_.size(), PixelMask(options.masks ? capture.pixels() : 0)),
          undecided_(outside_) {}

    /// Takes the reference's next tile on this thread, all of which is to be bounded.
    void start_tile(Pixel corner, const Image& reference) {
        Tallies& own = tallies_.local();
        own.reference = &reference;
        cut(capture_, corner, reference, own.captured);
        own.bounded.resize(reference.pixels());
        std::iota(own.bounded.begin(), own.bounded.end(), 0);
        own.sample = own.bounded;
        own.in_sample.assign(reference.pixels(), 1);
    }

    /// Leaves to be bounded only what `inner` does not settle, and a fixed one in `spacing` of the quads.
    std::span<const int> sift_tile(Pixel corner, const Bounds& inner, std::uint64_t spacing) {
        Tallies& own = tallies_.local();
        const Image& tile = own.captured;
        PixelMask unsettled(tile.pixels());
        for (const FrameLayer& layer : layers_) mark_unsettled(layer, tile, inner, unsettled);
        own.sample.clear();
        std::ranges::fill(own.in_sample, 0);
        for (int y = 0; y < tile.height; y += 2) {
            for (int x = 0; x < tile.width; x += 2) {
                if (split_mix(capture_.index(corner.x + x, corner.y + y) + split_mix_step) >
                    ~std::uint64_t{0} / spacing)
                    continue;
                for (int k = 0; k < 4; ++k) {
                    if (x + k % 2 == tile.width || y + k / 2 == tile.height) continue;
                    const std::size_t i = tile.index(x + k % 2, y + k / 2);
                    own.sample.push_back(static_cast<int>(i));
                    own.in_sample[i] = unsettled[i] = 1;
                }
            }
        }
        std::erase_if(own.bounded, [&](int i) { return unsettled[i] == 0; });
        return own.bounded;
    }

    void finish_tile(Pixel corner, const Bounds& bounds) {
        Tallies& tallies = tallies_.local();
        const Image& captured = tallies.captured;
        std::vector<double> excesses;
        std::vector<PixelMask> undecided(layers_.size());
        for (std::size_t k = 0; k < layers_.size(); ++k) {
            tallies.layers[k].add({corner, *tallies.reference, bounds, captured, tallies.bounded,
                                   tallies.sample, options_.allows_undefined_nan},
                                  excesses, undecided[k]);
            const bool fails = std::ranges::any_of(tallies.bounded, [&](int i) { return excesses[i] > 0; });
            if (fails) make_room(k);
            for (int y = 0; y < captured.height; ++y) {
                const std::size_t row = captured.index(0, y);
                const std::size_t in_frame = capture_.index(corner.x, corner.y + y);
                if (options_.masks) std::copy_n(&undecided[k][row], captured.width, &undecided_[k][in_frame]);
                for (int x = 0; fails && x < captured.width; ++x) mark(k, in_frame + x, excesses[row + x]);
            }
        }
        tallies.subjects.add(*tallies.reference, undecided, &tallies.in_sample);
        tallies.sampled += std::ssize(tallies.sample);
    }

    /// All but where it fails. Nothing if only a sample was bounded, and that leaves the verdict in doubt.
    std::optional<CaptureVerdict> verdict() {
        Tallies& total = tallies_.local();
        for (const Tallies& part : tallies_) {
            if (&part == &total) continue;
            for (std::size_t k = 0; k < layers_.size(); ++k) total.layers[k].merge(part.layers[k]);
            total.subjects.merge(part.subjects);
            total.sampled += part.sampled;
        }
        CaptureVerdict verdict;
        if (std::cmp_less(total.sampled, capture_.pixels())) verdict.sampled = total.sampled;
        verdict.outside = std::ranges::count_if(first_excess_, [](float amount) { return amount > 0; });
        for (const LayerTally& tally : total.layers) {
            const LayerVerdict& layer = verdict.layers.emplace_back(tally.verdict());
            verdict.undecided = std::max(verdict.undecided, layer.undecided);
            verdict.margin = std::min(verdict.margin, layer.margin);
        }
        if (verdict.outside == 0 && !total.subjects.sample_suffices(options_.max_undecided))
            return std::nullopt;
        total.subjects.weigh(options_.max_undecided, verdict);
        verdict.verdict = verdict.outside > 0     ? Verdict::fail
                          : verdict.doubt.empty() ? Verdict::pass
                                                  : Verdict::inconclusive;
        return verdict;
    }

    /// Fills in where the first layer to fail does so.
    void locate(const std::function<Bounds(std::span<const Pixel>)>& bounds_of, CaptureVerdict& verdict) {
        std::size_t k = 0;
        while (verdict.layers[k].outside == 0) ++k;
        for (std::size_t i = 0; i < first_excess_.size(); ++i) {
            if (outside_[k][i] == 0) first_excess_[i] = 0;
        }
        const std::vector<Region> regions =
            find_regions(first_excess_, capture_.width, 0, RegionOrder::largest, 5);
        std::vector<Pixel> pixels(regions.size());
        std::ranges::transform(regions, pixels.begin(), &Region::worst);
        const Bounds bounds = bounds_of(pixels);
        for (std::size_t i = 0; i < pixels.size(); ++i)
            verdict.worst.push_back(worst_channel(layers_[k], capture_, pixels[i], bounds, i));
        verdict.first_layer = layers_[k].name;
        verdict.worst_region = {regions[0].corner, regions[0].width, regions[0].height, regions[0].pixels};
    }

    Judgement finish(CaptureVerdict verdict) {
        return {std::move(verdict), std::move(outside_), std::move(undecided_)};
    }

private:
    struct Tallies {
        std::vector<LayerTally> layers;
        SubjectTally subjects;
        std::int64_t sampled = 0;

        // Of the tile in hand.
        const Image* reference = nullptr;
        Image captured;
        std::vector<int> bounded, sample;
        PixelMask in_sample;
    };

    /// A capture that passes needs none of these planes.
    void make_room(std::size_t k) {
        const std::scoped_lock lock(making_room_);
        if (outside_[k].empty()) outside_[k].resize(capture_.pixels());
        if (first_excess_.empty()) first_excess_.assign(capture_.pixels(), 0.0F);
    }

    void mark(std::size_t k, std::size_t index, double amount) {
        if (amount == 0) return;
        outside_[k][index] = 1;
        if (first_excess_[index] == 0)
            first_excess_[index] = std::max(static_cast<float>(amount), std::numeric_limits<float>::min());
    }

    const Image& capture_;
    const JudgeOptions& options_;
    std::vector<FrameLayer> layers_;
    tbb::enumerable_thread_specific<Tallies> tallies_;
    std::mutex making_room_;
    std::vector<PixelMask> outside_;
    std::vector<PixelMask> undecided_;
    Plane first_excess_;  // Of the first layer in which the pixel fails; 0 where none does.
};

bool judges_weights(const Image& reference, const Image& capture) {
    return holds_weights(capture) && (reference.channels.empty() || holds_weights(reference));
}

Image mask_image(const CaptureVerdict& verdict, const std::vector<PixelMask>& masks, int width, int height) {
    Image image{.width = width, .height = height};
    for (std::size_t k = 0; k < masks.size(); ++k)
        std::ranges::copy(masks[k], image.add(verdict.layers[k].name()).values.begin());
    return image;
}

}  // namespace

std::vector<FrameLayer> judged_layers(const Scene& scene, const Image& reference, const Image& capture) {
    return layers_held(frame_layout(scene, judges_weights(reference, capture)), capture);
}

std::vector<std::string> missing_outputs(const Scene& scene, const Image& capture) {
    const auto lacks = [&](std::string_view channel) { return capture.find(channel) == nullptr; };
    if (!capture.attributes.contains(std::string(device_attribute)) ||
        std::ranges::any_of(std::span(built_in_channels).first(geometry_channels), lacks))
        return {};
    std::vector<std::string> missing;
    const FrameLayout layout = frame_layout(scene);
    for (const Subject& subject : shader_subjects(scene)) {
        for (const std::string& name : subject.layers) {
            const FrameLayer* layer = layout.find(name);
            if (layer == nullptr || std::ranges::count(missing, name) > 0) continue;
            if (std::ranges::all_of(layer->channels, lacks)) {
                missing.push_back(name);
            } else {
                std::ranges::copy_if(layer->channels, std::back_inserter(missing), lacks);
            }
        }
    }
    return missing;
}

double excess(const Channel& captured, std::size_t index, ValueRange bounds) {
    const double value = captured.values[index];
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (!std::isfinite(value)) return value == bounds.low && value == bounds.high ? 0 : infinity;
    if (value >= bounds.low && value <= bounds.high) return 0;
    const ValueRange truth = true_range(captured, index);
    return std::max({0.0, bounds.low - truth.high, truth.low - bounds.high});
}

Judgement judge(const Scene& scene, const Image& reference, const Image& capture,
                const Tolerances& tolerances, const JudgeOptions& options) {
    refuse_unfit_capture(scene, capture);
    const RenderOptions drawing{
        .simd = options.simd, .weights = judges_weights(reference, capture), .progress = options.progress};
    const std::size_t spacing = capture.pixels() / std::max<std::size_t>(options.sample, 1);
    const bool sifts = !options.masks && spacing >= 8 && has_inner_ranges(scene, tolerances);
    std::optional<FrameTiles> drawn;
    if (reference.channels.empty() || sifts) drawn.emplace(scene, drawing, sifts ? &tolerances : nullptr);
    Trial trial(scene, judged_layers(scene, reference, capture), capture, options);
    const auto choose = [&](Pixel corner) {
        thread_local Bounds inner;
        trial.start_tile(corner, drawn->at(corner, &inner));
        return trial.sift_tile(corner, inner, spacing);
    };
    const auto add_tile = [&](Pixel corner, const Bounds& bounds) {
        Image part;
        if (!drawn) cut(reference, corner, bounds.low, part);
        if (!sifts) trial.start_tile(corner, drawn ? drawn->at(corner) : part);
        trial.finish_tile(corner, bounds);
    };
    stream_bounds(scene, tolerances, drawing, add_tile, sifts ? ChoosePixels(choose) : nullptr);

    std::optional<CaptureVerdict> found = trial.verdict();
    if (!found) {
        JudgeOptions in_full = options;
        in_full.sample = capture.pixels();
        return judge(scene, reference, capture, tolerances, in_full);
    }
    CaptureVerdict verdict = std::move(*found);
    if (const std::vector<std::string> missing = missing_outputs(scene, capture); !missing.empty()) {
        verdict.doubt =
            fmt::format("the shader that drew the capture does not write {}, and the scene's does",
                        fmt::join(missing, ", "));
        verdict.verdict = Verdict::fail;
    }
    const auto bounds_of = [&](std::span<const Pixel> pixels) {
        return render_bounds(scene, tolerances,
                             {.simd = options.simd, .pixels = pixels, .weights = drawing.weights});
    };
    if (verdict.outside > 0) trial.locate(bounds_of, verdict);
    return trial.finish(std::move(verdict));
}

Image outside_image(const Judgement& judgement, int width, int height) {
    return mask_image(judgement.verdict, judgement.outside, width, height);
}

Image undecided_image(const Judgement& judgement, int width, int height) {
    return mask_image(judgement.verdict, judgement.undecided, width, height);
}

}  // namespace gt
