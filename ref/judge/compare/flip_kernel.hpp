#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "core/math/functions.hpp"
#include "judge/compare/flip_tile.hpp"
#include "judge/compare/float_batch.hpp"

/// LDR-FLIP of one tile: opponent colours, the eye's filters, then a colour term raised to a feature term.
namespace gt::float_batch {

using Triple = std::array<Floats, 3>;
using Matrix = std::array<std::array<float, 3>, 3>;

inline constexpr int lanes = static_cast<int>(Floats::size);
inline constexpr int filter_batches = 4;  // Sums in flight, which hides the latency of adding.
inline constexpr int filter_span = filter_batches * lanes;

/// Rec. 709 to XYZ, each row divided by its sum so that white is (1, 1, 1); and back.
inline constexpr Matrix to_xyz{{{0.433895389F, 0.376242373F, 0.189862239F},
                                {0.212636822F, 0.715182982F, 0.072180196F},
                                {0.017752423F, 0.109465629F, 0.872781948F}}};
inline constexpr Matrix to_rgb{{{3.080341988F, -1.537398969F, -0.542943019F},
                                {-0.921178396F, 1.875929984F, 0.045248412F},
                                {0.052881293F, -0.204011206F, 1.151129913F}}};

/// The colour distance between pure green and pure blue.
inline constexpr float greatest_distance = 41.2760984F;

inline int whole_spans(int count) { return (count + filter_span - 1) / filter_span * filter_span; }

/// Each row sums to 1. Written this way, grey stays exactly grey; FLIP's powers would magnify a stray tint.
inline Triple multiply(const Matrix& m, const Triple& v) {
    const auto row = [&](int i) { return v[1] + ((v[0] - v[1]) * m[i][0] + (v[2] - v[1]) * m[i][2]); };
    return {row(0), row(1), row(2)};
}

inline Triple clamp_colour(const Triple& c) {
    const auto unit = [](const Floats& v) { return xsimd::min(xsimd::max(v, Floats(0.0F)), Floats(1.0F)); };
    return {unit(c[0]), unit(c[1]), unit(c[2])};
}

/// Negative values, NaN and infinity become black.
inline Floats linear_light(const Floats& stored, Transfer transfer) {
    const auto usable = stored > Floats(0.0F) && stored <= Floats(std::numeric_limits<float>::max());
    const Floats c = xsimd::select(usable, stored, Floats(0.0F));
    if (transfer == Transfer::linear) return c;
    const Floats base =
        (xsimd::min(c, Floats(1e6F)) + float{SrgbCurve::offset}) * (1 / float{SrgbCurve::scale});
    return xsimd::select(c > Floats(float{SrgbCurve::toe_end_stored}),
                         binary_exp(binary_log(base) * float{SrgbCurve::exponent}),
                         c * (1 / float{SrgbCurve::toe_slope}));
}

inline Triple tone_map(ToneMapper mapper, Triple c, float gain) {
    if (mapper == ToneMapper::none) return c;
    for (Floats& v : c) v = xsimd::min(v * gain, Floats(1e15F));  // Far into white, and its square is finite.
    const Floats luminance = c[0] * 0.2126F + c[1] * 0.7152F + c[2] * 0.0722F;
    for (Floats& v : c) {
        if (mapper == ToneMapper::aces) v = (v * 0.9036F + 0.018F) * v / ((v * 0.8748F + 0.354F) * v + 0.14F);
        if (mapper == ToneMapper::hable)
            v = (v * 0.231683F + 0.013791F) * v / ((v * 0.18F + 0.3F) * v + 0.018F);
        if (mapper == ToneMapper::reinhard) v = v / (luminance + 1.0F);
    }
    return c;
}

/// `step` is the distance between taps: 1 along a row, or a row's length down a column.
template <FlipKernel::Shape Shape>
void filter_as(const std::vector<float>& taps, const float* from, std::ptrdiff_t step, int count, float* to) {
    const auto pair = [&](const float* centre, std::ptrdiff_t reach) {
        if constexpr (Shape == FlipKernel::Shape::slope) return load(centre + reach) - load(centre - reach);
        const Floats both = load(centre + reach) + load(centre - reach);
        // Taking the centre off first makes a flat area exactly 0; the square root would magnify rounding.
        return Shape == FlipKernel::Shape::curvature ? both - (load(centre) + load(centre)) : both;
    };
    const Floats centre_tap(Shape == FlipKernel::Shape::blur ? taps[0] : 0.0F);
    for (const float* end = from + count; from < end; from += filter_span, to += filter_span) {
        const auto batch = [&](std::ptrdiff_t b) { return from + b * lanes; };
        std::array<Floats, filter_batches> sums{load(batch(0)) * centre_tap, load(batch(1)) * centre_tap,
                                                load(batch(2)) * centre_tap, load(batch(3)) * centre_tap};
        for (std::ptrdiff_t i = 1; i < std::ssize(taps); ++i) {
            const Floats tap(taps[i]);
            sums = {sums[0] + pair(batch(0), i * step) * tap, sums[1] + pair(batch(1), i * step) * tap,
                    sums[2] + pair(batch(2), i * step) * tap, sums[3] + pair(batch(3), i * step) * tap};
        }
        for (std::ptrdiff_t b = 0; b < filter_batches; ++b) sums[b].store_unaligned(to + b * lanes);
    }
}

inline void filter(const FlipKernel& kernel, const float* from, std::ptrdiff_t step, int count, float* to) {
    using enum FlipKernel::Shape;
    const auto run = kernel.shape == blur    ? filter_as<blur>
                     : kernel.shape == slope ? filter_as<slope>
                                             : filter_as<curvature>;
    run(kernel.taps, from, step, count, to);
}

/// CIELAB, its chroma weakened in the dark (the Hunt effect).
inline Triple hunt_lab(const Triple& opponent) {
    const auto& [y, u, v] = opponent;
    const Triple xyz = multiply(to_xyz, clamp_colour(multiply(to_rgb, {y + u, y, y - v})));
    const auto f = [](const Floats& t) {
        constexpr float q = 6.0F / 29;
        return xsimd::select(t > Floats(q * q * q), cube_root(t), t * (1 / (3 * q * q)) + 4.0F / 29);
    };
    const Floats fy = f(xyz[1]);
    const Floats lightness = fy * 116.0F - 16.0F;
    return {lightness, lightness * 5.0F * (f(xyz[0]) - fy), lightness * 2.0F * (fy - f(xyz[2]))};
}

inline Floats hypotenuse(const Floats& a, const Floats& b) { return xsimd::sqrt(a * a + b * b); }

/// What the eye makes of one pixel.
struct Percept {
    Triple lab;
    Floats edge, point;
};

inline Floats flip_error(const Percept& a, const Percept& b) {
    constexpr float knee = 0.4F * greatest_distance;
    const Floats hyab =
        xsimd::abs(a.lab[0] - b.lab[0]) + hypotenuse(a.lab[1] - b.lab[1], a.lab[2] - b.lab[2]);
    const Floats distance = raise(hyab, Floats(0.7F));
    const Floats colour = xsimd::select(distance < Floats(knee), distance * (0.95F / knee),
                                        (distance - knee) * (0.05F / (greatest_distance - knee)) + 0.95F);
    const Floats feature =
        xsimd::sqrt(xsimd::max(xsimd::abs(a.edge - b.edge), xsimd::abs(a.point - b.point)) /
                    std::numbers::sqrt2_v<float>);
    return raise(colour, Floats(1.0F) - feature);
}

/// One image's tile with its margin, in which edge pixels repeat.
class TileImage {
public:
    TileImage(const FlipInput& input, const ImageLayer& layer, const FlipTile& tile)
        : input_(input),
          layer_(layer),
          tile_(tile),
          filters_(input.filters),
          margin_(filters_.margin()),
          width_(whole_spans(tile.width)),
          stride_(whole_spans(width_ + 2 * margin_)),
          column_(stride_) {
        for (Plane& row : rows_) row.resize(width_);
        for (Plane& plane : opponent_)
            plane.resize(static_cast<std::size_t>(stride_) * (tile.height + 2 * margin_));
    }

    /// To the opponent channels Y, X - Y and Y - Z.
    void expose(float gain) {
        for (int row = 0; row < tile_.height + 2 * margin_; ++row) {
            const std::size_t start = static_cast<std::size_t>(row) * stride_;
            for (int c = 0; c < 3; ++c) gather_row(c, tile_.corner.y - margin_ + row, &opponent_[c][start]);
            for (std::size_t i = start; i < start + stride_; i += lanes) {
                const auto light = [&](int c) {
                    return linear_light(load(&opponent_[c][i]), channel(c).transfer);
                };
                const Triple shown = tone_map(input_.tone_mapper, {light(0), light(1), light(2)}, gain);
                const auto [x, y, z] = multiply(to_xyz, clamp_colour(shown));
                y.store_unaligned(&opponent_[0][i]);
                (x - y).store_unaligned(&opponent_[1][i]);
                (y - z).store_unaligned(&opponent_[2][i]);
            }
        }
    }

    void filter_row(int y) {
        const auto down = [&](int c, const FlipKernel& kernel) {
            filter(kernel, &opponent_[c][static_cast<std::size_t>(y + margin_) * stride_], stride_, stride_,
                   column_.data());
        };
        const auto across = [&](const FlipKernel& kernel, Row row) {
            filter(kernel, &column_[margin_], 1, width_, rows_[row].data());
        };
        const auto blur = [&](int c, const FlipKernel& kernel, Row row) {
            down(c, kernel);
            across(kernel, row);
        };
        blur(0, filters_.luminance, luminance);
        blur(1, filters_.red_green, red_green);
        blur(2, filters_.blue_yellow_wide, wide);
        blur(2, filters_.blue_yellow_narrow, narrow);
        down(0, filters_.smooth);
        across(filters_.slope, slope_x);
        across(filters_.curvature, curvature_x);
        down(0, filters_.slope);
        across(filters_.smooth, slope_y);
        down(0, filters_.curvature);
        across(filters_.smooth, curvature_y);
    }

    /// In the row last filtered.
    Percept percept(int x) const {
        const auto at = [&](Row row) { return load(&rows_[row][x]); };
        const Floats blue_yellow = at(wide) * filters_.wide_share + at(narrow) * (1 - filters_.wide_share);
        return {hunt_lab({at(luminance), at(red_green), blue_yellow}), hypotenuse(at(slope_x), at(slope_y)),
                hypotenuse(at(curvature_x), at(curvature_y))};
    }

private:
    enum Row { luminance, red_green, wide, narrow, slope_x, slope_y, curvature_x, curvature_y, row_count };

    const Channel& channel(int c) const { return *layer_.channels[layer_.channels.size() == 1 ? 0 : c]; }

    void gather_row(int c, int y, float* out) const {
        const int length = input_.width;
        const float* row =
            &channel(c).values[static_cast<std::size_t>(std::clamp(y, 0, input_.height - 1)) * length];
        const int left = tile_.corner.x - margin_;
        const int first = std::max(left, 0);
        const int end = std::min(left + stride_, length);
        float* copied = std::copy(row + first, row + end, std::fill_n(out, first - left, row[0]));
        std::fill(copied, out + stride_, row[length - 1]);
    }

    const FlipInput& input_;
    const ImageLayer& layer_;
    FlipTile tile_;
    const FlipFilters& filters_;
    int margin_;
    int width_;
    int stride_;
    std::array<Plane, 3> opponent_;
    Plane column_;
    std::array<Plane, row_count> rows_;
};

inline void flip_tile(const FlipInput& input, const FlipTile& tile, Plane& errors) {
    TileImage reference(input, input.reference, tile);
    TileImage test(input, input.test, tile);
    Plane row(whole_spans(tile.width));
    for (std::size_t exposure = 0; exposure < input.gains.size(); ++exposure) {
        reference.expose(input.gains[exposure]);
        test.expose(input.gains[exposure]);
        for (int y = 0; y < tile.height; ++y) {
            reference.filter_row(y);
            test.filter_row(y);
            for (int x = 0; x < tile.width; x += lanes) {
                flip_error(reference.percept(x), test.percept(x)).store_unaligned(&row[x]);
            }
            float* out = &errors[static_cast<std::size_t>(tile.corner.y + y) * input.width + tile.corner.x];
            for (int x = 0; x < tile.width; ++x) out[x] = exposure == 0 ? row[x] : std::max(out[x], row[x]);
        }
    }
}

}  // namespace gt::float_batch
