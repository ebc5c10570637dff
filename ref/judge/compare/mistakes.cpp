#include "judge/compare/mistakes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/math/median.hpp"
#include "core/math/pcg3d.hpp"
#include "image/transfer.hpp"

// Candidates are ranked on a sample of the pixels. The winner is named only if it holds on the whole.
namespace gt {
namespace {

constexpr double most_left_unexplained = 0.2;
constexpr int largest_shift = 4;

enum class Curve { none, srgb_added, srgb_removed, power };

/// A way to turn image a into image b.
struct Transform {
    bool flip_x = false;
    bool flip_y = false;
    int half_dx = 0;  // In half pixels, right and down.
    int half_dy = 0;
    std::array<int, 3> source{0, 1, 2};  // The channel of a that each of b's first three holds.
    Curve curve = Curve::none;
    double exponent = 1;
};

struct Residual {
    double before = 0;
    double after = 0;
};

class ImagePair {
public:
    ImagePair(const ImageLayer& a, const ImageLayer& b, int width, const Plane* ignore)
        : a_(a),
          b_(b),
          ignore_(ignore),
          width_(width),
          height_(static_cast<int>(a.channels[0]->values.size() / width)) {}

    int width() const { return width_; }
    int height() const { return height_; }

    /// Adds nothing for a pixel that the transform brings in from outside, or from under the mask.
    void add(const Transform& t, Pixel pixel, double weight, Residual& residual) const {
        const int twice_x = 2 * (t.flip_x ? width_ - 1 - pixel.x : pixel.x) - t.half_dx;
        const int twice_y = 2 * (t.flip_y ? height_ - 1 - pixel.y : pixel.y) - t.half_dy;
        if (twice_x < 0 || twice_y < 0 || twice_x > 2 * (width_ - 1) || twice_y > 2 * (height_ - 1)) return;
        const std::array<std::size_t, 4> corners{
            index(twice_x / 2, twice_y / 2), index((twice_x + 1) / 2, twice_y / 2),
            index(twice_x / 2, (twice_y + 1) / 2), index((twice_x + 1) / 2, (twice_y + 1) / 2)};
        const std::size_t here = index(pixel.x, pixel.y);
        if (ignore_ != nullptr && ((*ignore_)[here] != 0 || (*ignore_)[corners[0]] != 0)) return;
        for (std::size_t c = 0; c < a_.channels.size(); ++c) {
            const Plane& from = a_.channels[c < 3 ? t.source[c] : c]->values;
            const double moved =
                (double{from[corners[0]]} + from[corners[1]] + from[corners[2]] + from[corners[3]]) / 4;
            const double actual = b_.channels[c]->values[here];
            const double before = std::abs(a_.channels[c]->values[here] - actual);
            const double after = std::abs(bend(t, moved) - actual);
            if (!std::isfinite(before + after)) continue;
            residual.before += weight * before;
            residual.after += weight * after;
        }
    }

    /// The median of log b / log a over mid-tones; 1 if they are too few or too alike to show a curve.
    double fitted_exponent(const std::vector<Pixel>& pixels) const {
        std::vector<double> exponents;
        double darkest = 1;
        double brightest = 0;
        for (const Pixel pixel : pixels) {
            for (std::size_t c = 0; c < a_.channels.size(); ++c) {
                const double from = a_.channels[c]->values[index(pixel.x, pixel.y)];
                const double to = b_.channels[c]->values[index(pixel.x, pixel.y)];
                if (!(from > 0.05 && from < 0.95 && to > 0.02 && to < 0.98)) continue;
                exponents.push_back(std::log(to) / std::log(from));
                darkest = std::min(darkest, from);
                brightest = std::max(brightest, from);
            }
        }
        if (brightest - darkest < 0.4) return 1;
        return upper_median(exponents);
    }

private:
    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width_ + x; }

    static double bend(const Transform& t, double value) {
        switch (t.curve) {
            case Curve::srgb_added:
                return encode_value({.curve = Transfer::srgb}, value);
            case Curve::srgb_removed:
                return decode_value({.curve = Transfer::srgb}, value);
            case Curve::power:
                return std::pow(std::max(value, 0.0), t.exponent);
            default:
                return value;
        }
    }

    const ImageLayer& a_;
    const ImageLayer& b_;
    const Plane* ignore_;
    int width_;
    int height_;
};

/// Pixels that differ and pixels that do not are sampled apart, so that a small difference is still seen.
struct PixelGroup {
    std::vector<Pixel> pixels;
    double weight = 0;  // The pixels that each stands for.
};

std::array<PixelGroup, 2> sample_groups(const Plane& errors, int width) {
    constexpr std::size_t wanted = 1024;
    const auto differing =
        static_cast<std::size_t>(std::ranges::count_if(errors, [](float e) { return e > 0; }));
    const std::array<std::size_t, 2> strides{differing / wanted + 1,
                                             (errors.size() - differing) / wanted + 1};
    std::array<PixelGroup, 2> groups{
        {{{}, static_cast<double>(strides[0])}, {{}, static_cast<double>(strides[1])}}};
    std::array<std::size_t, 2> wait{};
    for (std::size_t i = 0; i < errors.size(); ++i) {
        const int s = errors[i] > 0 ? 0 : 1;
        if (wait[s]-- > 0) continue;
        groups[s].pixels.push_back({static_cast<int>(i % width), static_cast<int>(i / width)});
        // Uneven steps, or the sample could fall in one column.
        wait[s] = pcg3d({static_cast<std::uint32_t>(i), 0, 0})[0] % (2 * strides[s] - 1);
    }
    return groups;
}

/// Simplest first.
std::vector<Transform> candidate_transforms(std::size_t channels, double exponent) {
    std::vector<Transform> candidates;
    for (const Curve curve : {Curve::none, Curve::srgb_added, Curve::srgb_removed, Curve::power}) {
        if (curve == Curve::power && exponent > 0.87 && exponent < 1.15) continue;
        Transform t{.curve = curve, .exponent = exponent};
        for (const auto& source :
             {std::array{0, 1, 2}, {2, 1, 0}, {1, 0, 2}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}}) {
            t.source = source;
            for (int flips = 0; flips < 4; ++flips) {
                t.flip_y = (flips & 1) != 0;
                t.flip_x = (flips & 2) != 0;
                candidates.push_back(t);
            }
            if (channels < 3) break;
        }
    }
    std::vector<Transform> shifts;
    for (int dy = -2 * largest_shift; dy <= 2 * largest_shift; ++dy) {
        for (int dx = -2 * largest_shift; dx <= 2 * largest_shift; ++dx) {
            const bool whole = dx % 2 == 0 && dy % 2 == 0;
            if (whole || std::max(std::abs(dx), std::abs(dy)) == 1)
                shifts.push_back({.half_dx = dx, .half_dy = dy});
        }
    }
    std::ranges::stable_sort(shifts, {},
                             [](const Transform& t) { return std::abs(t.half_dx) + std::abs(t.half_dy); });
    candidates.insert(candidates.end(), shifts.begin(), shifts.end());
    return candidates;
}

/// The share of the sample's error that is left; infinite as soon as it is sure to pass `limit`.
double sample_share_left(const ImagePair& pair, const std::array<PixelGroup, 2>& groups, const Transform& t,
                         double limit) {
    Residual residual;
    for (const PixelGroup& group : groups) {
        for (const Pixel pixel : group.pixels) {
            pair.add(t, pixel, group.weight, residual);
            if (residual.after > limit) return std::numeric_limits<double>::infinity();
        }
    }
    return residual.before > 0 ? residual.after / residual.before : std::numeric_limits<double>::infinity();
}

std::string describe_shift(const Transform& t) {
    const auto along = [](int halves, std::string_view forward, std::string_view back) {
        return fmt::format("{:g} pixel{} {}", std::abs(halves) / 2.0, std::abs(halves) > 2 ? "s" : "",
                           halves > 0 ? forward : back);
    };
    const std::string x = t.half_dx != 0 ? along(t.half_dx, "right", "left") : "";
    const std::string y = t.half_dy != 0 ? along(t.half_dy, "down", "up") : "";
    return fmt::format("is shifted {}{}{}", x, x.empty() || y.empty() ? "" : " and ", y);
}

std::vector<Mistake> name_mistakes(const Transform& t, const ImageLayer& layer) {
    std::vector<Mistake> mistakes;
    if (t.flip_y) mistakes.push_back({"flipped-vertically", "is upside down (flipped vertically)"});
    if (t.flip_x) mistakes.push_back({"flipped-horizontally", "is mirrored left to right"});
    if (t.half_dx != 0 || t.half_dy != 0) mistakes.push_back({"shifted", describe_shift(t)});
    if (t.source == std::array{2, 1, 0} && layer.channels[0]->name.ends_with('R')) {
        mistakes.push_back({"red-blue-swapped", "has its red and blue channels swapped"});
    } else if (t.source != std::array{0, 1, 2}) {
        const auto name = [&](int c) { return layer.channels[t.source[c]]->name; };
        mistakes.push_back(
            {"channels-swapped",
             fmt::format("has its channels swapped, into the order {}, {}, {}", name(0), name(1), name(2))});
    }
    if (t.curve == Curve::srgb_added)
        mistakes.push_back({"gamma-encoded", "has one sRGB gamma curve too many"});
    if (t.curve == Curve::srgb_removed)
        mistakes.push_back({"gamma-decoded", "has one sRGB gamma curve too few"});
    if (t.curve == Curve::power) {
        mistakes.push_back(
            {t.exponent < 1 ? "gamma-encoded" : "gamma-decoded",
             fmt::format("has a gamma curve: its values are raised to the power {:.2f}", t.exponent)});
    }
    return mistakes;
}

}  // namespace

Explanation explain_difference(const ImageLayer& a, const ImageLayer& b, const Plane& errors, int width,
                               const Plane* ignore) {
    const ImagePair pair(a, b, width, ignore);
    const std::array<PixelGroup, 2> groups = sample_groups(errors, width);
    Residual untouched;
    for (const Pixel pixel : groups[0].pixels) pair.add({}, pixel, groups[0].weight, untouched);

    Transform best;
    double bar = 1.5 * most_left_unexplained;  // Leaves room for the sample's own error.
    for (const Transform& t :
         candidate_transforms(a.channels.size(), pair.fitted_exponent(groups[0].pixels))) {
        const double left = sample_share_left(pair, groups, t, bar * untouched.before);
        if (left >= bar) continue;
        best = t;
        bar = 0.7 * left;  // A less simple explanation must be clearly better.
    }
    std::vector<Mistake> mistakes = name_mistakes(best, a);
    if (mistakes.empty()) return {};

    // A curve changes nearly every pixel, so the sample is enough for it. A move can hide in a few pixels.
    Residual whole;
    if (best.curve != Curve::none) {
        whole = {1, bar / 0.7};
    } else {
        for (int y = 0; y < pair.height(); ++y) {
            for (int x = 0; x < pair.width(); ++x) pair.add(best, {x, y}, 1, whole);
        }
    }
    if (whole.after >= most_left_unexplained * whole.before) return {};
    return {std::move(mistakes), 1 - whole.after / whole.before};
}

}  // namespace gt
