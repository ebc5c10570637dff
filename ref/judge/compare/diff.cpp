#include "judge/compare/diff.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "image/formats/image_file.hpp"
#include "image/read.hpp"
#include "judge/compare/align.hpp"

namespace gt {
namespace {

using FileSides = std::array<ImageFile, 2>;

/// A curve is converted only where one of the files, or the user, says that the two differ.
void settle_transfers(FileSides& files, const DiffOptions& options, PairDiff& result) {
    const std::array sides{&result.a, &result.b};
    const std::array given{options.transfer_a, options.transfer_b};
    for (int i = 0; i < 2; ++i) {
        if (given[i]) files[i].basis = TransferBasis::stated;
        sides[i]->transfer = files[i].transfer = given[i].value_or(files[i].transfer);
        sides[i]->transfer_reason = given[i]                                  ? "given"
                                    : files[i].basis == TransferBasis::stated ? "stated"
                                                                              : "assumed";
    }
    for (int i = 0; i < 2; ++i) {
        const ImageFile& other = files[1 - i];
        const bool neither_says =
            files[i].basis == TransferBasis::customary && other.basis == TransferBasis::customary;
        if (files[i].basis == TransferBasis::unknown ||
            (neither_says && other.transfer == Transfer::srgb && files[i].transfer != other.transfer)) {
            sides[i]->transfer = other.basis == TransferBasis::unknown ? Transfer::srgb : other.transfer;
            sides[i]->transfer_reason = "assumed, so that values are compared as stored";
        }
    }
}

AlignSide align_side(Image image, const ImageFile& file, const DiffSide& side) {
    for (Channel& channel : image.channels) {
        const std::string layer = layer_of(channel.name);
        if (layer == "lit" || layer == "albedo") channel.transfer = side.transfer;
    }
    return {std::move(image), to_utf8(path_from_utf8(side.file).stem()), file.named_layers};
}

ImageLayer view_of(const std::vector<Channel>& channels) {
    ImageLayer layer;
    for (const Channel& channel : channels) layer.channels.push_back(&channel);
    return layer;
}

NotFiniteCount count_not_finite(const std::vector<Channel>& channels) {
    NotFiniteCount count;
    for (const Channel& channel : channels) {
        count.nan += std::ranges::count_if(channel.values, [](float v) { return std::isnan(v); });
        count.infinite += std::ranges::count_if(channel.values, [](float v) { return std::isinf(v); });
    }
    return count;
}

/// Ignored pixels are made equal, so that FLIP's filters do not carry them out of the mask.
void hide_ignored(AlignedLayer& layer, const Plane& ignore) {
    for (std::size_t c = 0; c < layer.a.size(); ++c) {
        for (std::size_t i = 0; i < ignore.size(); ++i) {
            float& value = layer.a[c].values[i];
            if (ignore[i] != 0) layer.b[c].values[i] = value = std::isfinite(value) ? value : 0;
        }
    }
}

double tolerance_for(const AlignedLayer& layer, const DiffOptions& options) {
    if (!options.max_error) return layer.rounding;
    // Integer codes are held as floats, so one step of 1/255 may measure a float's rounding more than that.
    const bool codes = layer.a[0].precision.kind != Precision::Kind::floating ||
                       layer.b[0].precision.kind != Precision::Kind::floating;
    return *options.max_error + (codes && *options.max_error > 0 ? std::numeric_limits<float>::epsilon() : 0);
}

class PairComparison {
public:
    PairComparison(const DiffOptions& options, PairDiff& result) : options_(options), result_(result) {}

    /// `part` is empty for the image itself, and else names an extra, as in "mip 1".
    DiffImages compare(AlignSide a, AlignSide b, const std::string& part) {
        const std::string prefix = part.empty() ? "" : part + ": ";
        const int width = a.image.width;
        const int height = a.image.height;
        if (width != b.image.width || height != b.image.height) {
            result_.mismatches.push_back(fmt::format("{}the sizes differ: {} x {} against {} x {}", prefix,
                                                     width, height, b.image.width, b.image.height));
            return {};
        }
        use_mask(width, height);
        Alignment aligned = align_images(std::move(a), std::move(b), options_.layers);
        for (const std::string& mismatch : aligned.mismatches)
            result_.mismatches.push_back(prefix + mismatch);
        if (part.empty()) std::ranges::move(aligned.notes, std::back_inserter(result_.notes));

        DiffImages images{{width, height}, {width, height}, {width, height}, {width, height}};
        for (AlignedLayer& layer : aligned.layers) {
            if (ignore_ != nullptr) hide_ignored(layer, *ignore_);
            images.errors.channels.push_back({layer.name, compare_layer(layer, prefix + layer.name, width)});
        }
        if (options_.flip && part.empty()) add_flip(aligned.layers, images.flip);
        for (AlignedLayer& layer : aligned.layers) {
            std::ranges::move(layer.a, std::back_inserter(images.a.channels));
            std::ranges::move(layer.b, std::back_inserter(images.b.channels));
        }
        return images;
    }

private:
    void use_mask(int width, int height) {
        if (!options_.ignore) return;
        const Image& mask = *options_.ignore;
        if (mask.width != width || mask.height != height) {
            throw InputError(fmt::format("{}: the image is {} x {}, and the ignore mask is {} x {}",
                                         result_.a.file, width, height, mask.width, mask.height));
        }
        ignore_ = &mask.channels[0].values;
        ignored_ = ignore_->size() - std::ranges::count(*ignore_, 0.0F);
        result_.notes.push_back(
            fmt::format("the mask leaves out {} pixels, {:.1f}% of the image", ignored_,
                        100.0 * static_cast<double>(ignored_) / static_cast<double>(mask.pixels())));
    }

    Plane compare_layer(const AlignedLayer& layer, const std::string& name, int width) {
        const ImageLayer a = view_of(layer.a);
        const ImageLayer b = view_of(layer.b);
        const double tolerance = tolerance_for(layer, options_);
        LayerErrors errors = measure_errors(a, b, tolerance, ignored_);
        LayerDiff& out = result_.layers.emplace_back(LayerDiff{name, tolerance, errors.summary});
        if (layer.normals) out.degrees = summarise_errors(angle_plane(a, b, layer.centre), 0, ignored_);
        if (out.errors.not_finite > 0) {
            out.in_a = count_not_finite(layer.a);
            out.in_b = count_not_finite(layer.b);
        }
        const auto locate = [&] {
            const auto worst =
                std::ranges::find(errors.plane, static_cast<float>(out.errors.max)) - errors.plane.begin();
            if (worst < std::ssize(errors.plane))
                out.worst_pixel = {static_cast<int>(worst % width), static_cast<int>(worst / width)};
            if (out.fails())
                out.worst_region =
                    find_regions(errors.plane, width, tolerance, RegionOrder::greatest_sum, 1).at(0);
        };
        const auto explain = [&] {
            if (out.fails()) out.explanation = explain_difference(a, b, errors.plane, width, ignore_);
        };
        tbb::parallel_invoke(locate, explain);
        return std::move(errors.plane);
    }

    void add_flip(const std::vector<AlignedLayer>& layers, Image& heat) {
        const auto suits = [](const AlignedLayer& layer) {
            return !layer.name.ends_with("alpha") && (layer.a.size() == 1 || layer.a.size() == 3);
        };
        const auto unsuitability = [&](const AlignedLayer& layer) {
            return !suits(layer) ? 3 : layer.name == "lit" ? 0 : layer.name == "albedo" ? 1 : 2;
        };
        const auto layer = std::ranges::min_element(layers, {}, unsuitability);
        if (layer == layers.end() || !suits(*layer)) {
            result_.notes.emplace_back("FLIP is left out: it needs a grey or RGB layer");
            return;
        }
        const auto hdr = [](const Channel& c) {
            return c.precision.kind == Precision::Kind::floating && c.transfer == Transfer::linear;
        };
        const ToneMapper usual = hdr(layer->a[0]) && hdr(layer->b[0]) ? ToneMapper::aces : ToneMapper::none;
        const FlipOptions options{options_.pixels_per_degree, options_.tone_mapper.value_or(usual),
                                  options_.simd};
        Flip found = flip(view_of(layer->a), view_of(layer->b), heat.width, options, ignore_);
        result_.flip = {layer->name, options, found.summary, found.exposures};
        heat.channels.push_back({"FLIP", std::move(found.errors)});

        const auto any_negative = [](const Channel& c) {
            return c.precision.kind != Precision::Kind::unorm &&
                   std::ranges::any_of(c.values, [](float v) { return v < 0; });
        };
        if (std::ranges::any_of(layer->a, any_negative) || std::ranges::any_of(layer->b, any_negative)) {
            result_.notes.emplace_back("FLIP takes negative values as 0");
        }
    }

    const DiffOptions& options_;
    PairDiff& result_;
    const Plane* ignore_ = nullptr;
    std::size_t ignored_ = 0;
};

void compare_extras(FileSides& files, const DiffOptions& options, PairDiff& result) {
    std::string left_out;
    for (ImageExtra& extra : files[0].extras) {
        const auto twin = std::ranges::find(files[1].extras, extra.name, &ImageExtra::name);
        if (twin == files[1].extras.end() || options.ignore || !options.layers.empty()) {
            left_out += fmt::format(", A's {}", extra.name);
            continue;
        }
        PairComparison(options, result)
            .compare(align_side(std::move(extra.image), files[0], result.a),
                     align_side(std::move(twin->image), files[1], result.b), extra.name);
        files[1].extras.erase(twin);
    }
    for (const ImageExtra& extra : files[1].extras) left_out += fmt::format(", B's {}", extra.name);
    if (!left_out.empty()) result.notes.push_back("left out: " + left_out.substr(2));
}

DiffImages compare_files(const FilePair& paths, const DiffOptions& options, PairDiff& result) {
    FileSides files;
    for_each_index(2, [&](int i) { files[i] = read_image_file(i == 0 ? paths.a : paths.b); });
    for (int i = 0; i < 2; ++i) {
        DiffSide& side = i == 0 ? result.a : result.b;
        side = {side.file, files[i].format, files[i].image.width, files[i].image.height};
        for (const std::string& note : files[i].notes)
            result.notes.push_back(fmt::format("{}: {}", "AB"[i], note));
    }
    settle_transfers(files, options, result);
    DiffImages images = PairComparison(options, result)
                            .compare(align_side(std::move(files[0].image), files[0], result.a),
                                     align_side(std::move(files[1].image), files[1], result.b), "");
    if (!result.layers.empty()) compare_extras(files, options, result);
    return images;
}

}  // namespace

bool PairDiff::passes() const {
    return error.empty() && mismatches.empty() && !layers.empty() &&
           std::ranges::none_of(layers, &LayerDiff::fails);
}

std::optional<double> PairDiff::max_error() const {
    std::optional<double> worst;
    for (const LayerDiff& layer : layers) worst = std::max(worst.value_or(0), layer.errors.max);
    return worst;
}

Image read_ignore_mask(const std::filesystem::path& path) {
    const Image image = read_image(path);
    Image mask{image.width, image.height};
    Plane& ignore = mask.add("ignore").values;
    for (std::size_t i = 0; i < ignore.size(); ++i) {
        ignore[i] =
            std::ranges::all_of(image.channels, [&](const Channel& c) { return c.values[i] > 0.5F; }) ? 1 : 0;
    }
    if (std::ranges::count(ignore, 0.0F) == 0) {
        throw InputError(
            fmt::format("{}: the mask is all white, which leaves nothing to compare", to_utf8(path)));
    }
    return mask;
}

PairDiff diff_files(const FilePair& files, const DiffOptions& options, DiffImages& images) {
    PairDiff result{files.name, {to_utf8(files.a)}, {to_utf8(files.b)}};
    images = {};
    if (files.a.empty() || files.b.empty()) {
        result.mismatches.push_back(fmt::format("only {} has this file", files.a.empty() ? "B" : "A"));
        return result;
    }
    try {
        images = compare_files(files, options, result);
    } catch (const InputError& error) {
        result.error = error.what();
    }
    return result;
}

}  // namespace gt
