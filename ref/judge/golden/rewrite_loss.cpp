#include "judge/golden/rewrite_loss.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "image/frame.hpp"
#include "judge/golden/stored_programs.hpp"
#include "render/shader_survey.hpp"
#include "shader/compile/spirv_code.hpp"

namespace gt {
namespace {

constexpr float no_bound = std::numeric_limits<float>::max();

/// How much worse a rewrite's bounds may be: so many times as wide, plus an error that no picture shows.
struct Allowance {
    double factor;
    double unseen;
    double share;  // Of the pixels, which may be worse still.
};

/// Another order of the same operations changes a bound by a small factor. The rest is a sixteenth of an
/// 8-bit code.
constexpr Allowance in_float32{4, 0x1p-12, excusable_share};

/// In 16 bits bounds are loose and vary much from pixel to pixel, so only a visible loss over an area counts.
constexpr Allowance in_16_bits{8, 0x1p-6, 0.25};

/// Of each pixel's worst output: absolute for values up to 1, and relative beyond.
template <class Visit>
void for_each_half_width(const Bounds& bounds, const Visit& visit) {
    for (std::size_t c = geometry_channels; c < bounds.low.channels.size(); ++c) {
        for (std::size_t i = 0; i < bounds.low.pixels(); ++i) {
            const double low = bounds.low.channels[c].values[i];
            const double high = bounds.high.channels[c].values[i];
            const double half = 0.5 * (high - low) / std::max({1.0, low, -high});
            visit(bounds.low.channels[c].name, i, half < no_bound ? half : no_bound);
        }
    }
}

/// The rewrite's half-width where it is worse than allowed, and 0 elsewhere. Few pixels are wide at all, and
/// only for those is the approved shader run.
Plane worse_half_widths(const Scene& approved, const Scene& now, const Tolerances& rounding,
                        const Allowance& allowed, bool simd) {
    const Image size{now.camera.width, now.camera.height};
    Plane worse(size.pixels(), 0.0F);
    RenderOptions options{.simd = simd, .arithmetic_only = true};
    stream_bounds(now, rounding, options, [&](Pixel corner, const Bounds& tile) {
        const auto width = static_cast<std::size_t>(tile.low.width);
        for_each_half_width(tile, [&](const std::string& /*channel*/, std::size_t i, double half) {
            if (half > allowed.unseen)
                worse[size.index(corner.x + static_cast<int>(i % width),
                                 corner.y + static_cast<int>(i / width))] = 1;
        });
    });
    std::vector<Pixel> wide;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            if (std::exchange(worse[size.index(x, y)], 0.0F) > 0) wide.push_back({x, y});
        }
    }
    if (wide.empty()) return worse;

    options.pixels = wide;
    std::map<std::string, std::vector<double>> before;
    for_each_half_width(
        render_bounds(approved, rounding, options),
        [&](const std::string& channel, std::size_t /*i*/, double half) { before[channel].push_back(half); });
    for_each_half_width(
        render_bounds(now, rounding, options), [&](const std::string& channel, std::size_t i, double half) {
            if (!before.contains(channel) || half <= allowed.factor * before[channel][i] + allowed.unseen)
                return;
            float& pixel = worse[size.index(wide[i].x, wide[i].y)];
            pixel = std::max(pixel, static_cast<float>(half));
        });
    return worse;
}

/// Adds the line that does most of it.
RewriteLoss name_loss(RewriteLoss loss, const Scene& now, const Tolerances& rounding, double unseen,
                      bool simd) {
    const bool undefined = std::ranges::max(loss.half_widths) == no_bound;
    std::ptrdiff_t most = -1;
    std::string cause;
    for (const Uncertainty& unsure :
         find_uncertainties(now, rounding, unseen, {.simd = simd, .arithmetic_only = true})) {
        if (undefined == (unsure.kind == Uncertainty::Kind::wide)) continue;
        std::ptrdiff_t shared = 0;
        for (std::size_t i = 0; i < unsure.marked.size(); ++i)
            shared += unsure.marked[i] && loss.half_widths[i] > 0 ? 1 : 0;
        if (shared <= most) continue;
        most = shared;
        loss.file = unsure.file;
        loss.line = unsure.line;
        cause = undefined ? fmt::format(", since at {}:{} {}; {}", unsure.file, unsure.line, unsure.what,
                                        unsure.advice)
                          : fmt::format(", most of it from {}:{}", unsure.file, unsure.line);
    }
    loss.words += cause;
    return loss;
}

std::ptrdiff_t relaxed_results(const Scene& scene) {
    std::ptrdiff_t count = 0;
    for (const ShaderPasses& passes : programs_of(scene)) {
        for (const ShaderPass& pass : passes) {
            count += std::ranges::count_if(
                compile::SpirvCode(pass.pixel->spirv).globals, [](const compile::Instruction& in) {
                    return in.op == spv::OpDecorate && in.operands[1] == spv::DecorationRelaxedPrecision;
                });
        }
    }
    return count;
}

}  // namespace

std::optional<RewriteLoss> find_loss(const Scene& approved, const Scene& now, Tolerances rounding,
                                     double drawn, bool simd) {
    for (const bool halved : {false, true}) {
        if (halved && relaxed_results(now) <= relaxed_results(approved)) break;
        rounding.functions.half_precision = halved;
        const Allowance& allowed = halved ? in_16_bits : in_float32;
        RewriteLoss loss{worse_half_widths(approved, now, rounding, allowed, simd)};
        const auto undefined = std::ranges::count(loss.half_widths, no_bound);
        const auto worse = std::ranges::count_if(loss.half_widths, [](float half) { return half > 0; });
        if (static_cast<double>(worse) <= allowed.share * drawn && (halved || undefined == 0)) continue;
        loss.words =
            undefined > 0
                ? fmt::format("it is undefined at {} where they were defined", counted(undefined, "pixel"))
                : fmt::format("in {} it may now be off by {:.2g}, at {}", halved ? "16 bits" : "float32",
                              std::ranges::max(loss.half_widths), counted(worse, "pixel"));
        return name_loss(std::move(loss), now, rounding, allowed.unseen, simd);
    }
    return std::nullopt;
}

}  // namespace gt
