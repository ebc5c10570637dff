#include "judge/golden/rewrite.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "judge/compare/regions.hpp"
#include "judge/golden/rewrite_loss.hpp"
#include "judge/layer_error.hpp"
#include "judge/trace_difference.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

/// What a device may lose in sin or atan is far more than rounding, so these get four steps as the rest do.
constexpr Tolerances rounding_alone{.functions = {.sin_cos_error = 0x1p-21, .inverse_trig_error = 0x1p-21}};

/// How far apart two values are, in the units of a picture for values up to 1 and in proportion beyond.
float gap_between(float a, float b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
    if (!std::isfinite(a) || !std::isfinite(b)) return std::numeric_limits<float>::max();
    const double size = std::max(std::abs(a), std::abs(b));
    const double gap = std::abs(double{a} - b);
    if (gap <= 0x1p-22 * size) return 0;  // Each was rounded to a float, by up to half a step.
    return std::max(static_cast<float>(gap / std::max(size, 1.0)), std::numeric_limits<float>::min());
}

/// The channels that both frames have, of one layer.
struct SharedLayer {
    FrameLayer layer;
    Plane gaps;  // Of each pixel's worst channel.
};

std::vector<SharedLayer> shared_layers(const DrawnScene& approved, const DrawnScene& now) {
    std::vector<SharedLayer> shared;
    for (FrameLayer& layer : layers_held(frame_layout(now.scene), approved.frame)) {
        std::erase_if(layer.channels,
                      [&](const std::string& name) { return approved.frame.find(name) == nullptr; });
        Plane gaps(now.frame.pixels(), 0.0F);
        for (const std::string& name : layer.channels) {
            const Plane& a = approved.frame.find(name)->values;
            const Plane& b = now.frame.find(name)->values;
            for (std::size_t i = 0; i < gaps.size(); ++i)
                gaps[i] = std::max(gaps[i], gap_between(a[i], b[i]));
        }
        shared.push_back({std::move(layer), std::move(gaps)});
    }
    return shared;
}

Plane worst_gaps(const std::vector<SharedLayer>& layers) {
    Plane worst = layers.front().gaps;
    for (const SharedLayer& layer : layers) {
        for (std::size_t i = 0; i < worst.size(); ++i) worst[i] = std::max(worst[i], layer.gaps[i]);
    }
    return worst;
}

/// Clears the gaps that rounding accounts for. An undefined result accounts for none.
void excuse_rounding(const DrawnScene& approved, const DrawnScene& now, bool simd,
                     std::vector<SharedLayer>& layers) {
    std::vector<Pixel> pixels;
    const Plane worst = worst_gaps(layers);
    for (int y = 0; y < now.frame.height; ++y) {
        for (int x = 0; x < now.frame.width; ++x) {
            if (worst[now.frame.index(x, y)] > 0) pixels.push_back({x, y});
        }
    }
    if (pixels.empty()) return;

    const RenderOptions options{.simd = simd, .pixels = pixels, .arithmetic_only = true};
    const Bounds before = render_bounds(approved.scene, rounding_alone, options);
    const Bounds after = render_bounds(now.scene, rounding_alone, options);
    for (SharedLayer& shared : layers) {
        std::vector<bool> apart(pixels.size());
        for (const std::string& name : shared.layer.channels) {
            const auto planes = [&](const Image& a, const Image& b) {
                return std::tie(a.find(name)->values, b.find(name)->values);
            };
            const auto [a, b] = planes(approved.frame, now.frame);
            const auto [a_low, a_high] = planes(before.low, before.high);
            const auto [b_low, b_high] = planes(after.low, after.high);
            for (std::size_t k = 0; k < pixels.size(); ++k) {
                const std::size_t i = now.frame.index(pixels[k].x, pixels[k].y);
                const float gap = gap_between(a[i], b[i]);
                const bool defined = std::isfinite(a_high[k] - a_low[k] + b_high[k] - b_low[k]);
                const bool meet = defined ? a_low[k] <= b_high[k] && b_low[k] <= a_high[k] : gap <= 0x1p-20F;
                if (gap > 0 && !meet) apart[k] = true;
            }
        }
        for (std::size_t k = 0; k < pixels.size(); ++k) {
            if (!apart[k]) shared.gaps[now.frame.index(pixels[k].x, pixels[k].y)] = 0;
        }
    }
}

ShaderChange locate_gaps(const Plane& gaps, int width) {
    const Region region = find_regions(gaps, width, 0, RegionOrder::greatest_sum, 1).front();
    return {.pixels = std::ranges::count_if(gaps, [](float gap) { return gap > 0; }),
            .region = region,
            .pixel = region.worst};
}

ShaderChange locate_change(const DrawnScene& approved, const DrawnScene& now, const Plane& gaps) {
    ShaderChange change = locate_gaps(gaps, now.frame.width);
    const auto difference =
        first_difference(trace_pixel(approved.scene, change.pixel), trace_pixel(now.scene, change.pixel));
    if (!difference) return change;
    change.variable = difference->after.name;
    change.file = difference->after.file;
    change.line = difference->after.line;
    change.value = difference->after.values;
    change.approved_value = difference->before.values;
    return change;
}

}  // namespace

RewriteComparison compare_rewrite(const DrawnScene& approved, const DrawnScene& now, bool simd) {
    std::vector<SharedLayer> layers = shared_layers(approved, now);
    const auto visible =
        std::ranges::count_if(worst_gaps(layers), [](float gap) { return gap > 1.0F / 255; });
    const auto drawn = std::ranges::count_if(approved.frame.find("object")->values,
                                             [](float object) { return object != sky_object; });
    if (static_cast<double>(visible) <= excusable_share * static_cast<double>(drawn))
        excuse_rounding(approved, now, simd, layers);

    RewriteComparison comparison{.changed = {.width = now.frame.width, .height = now.frame.height}};
    for (const auto& [layer, gaps] : layers) {
        const auto count = std::ranges::count_if(gaps, [](float gap) { return gap > 0; });
        if (count == 0) continue;
        comparison.layers.push_back(layer_error(now.frame, approved.frame, layer));
        comparison.layers.back().differing = count;
        comparison.changed.channels.push_back({layer.name, gaps});
    }
    if (!comparison.layers.empty()) {
        comparison.change = locate_change(approved, now, worst_gaps(layers));
    } else if (const std::optional<RewriteLoss> loss =
                   find_loss(approved.scene, now.scene, rounding_alone, static_cast<double>(drawn), simd)) {
        ShaderChange& change = comparison.change.emplace(locate_gaps(loss->half_widths, now.frame.width));
        change.file = loss->file;
        change.line = loss->line;
        change.loss = loss->words;
    }
    return comparison;
}

}  // namespace gt
