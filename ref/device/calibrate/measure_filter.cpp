#include <cmath>

#include "device/calibrate/ideal_filter.hpp"
#include "device/calibrate/measure.hpp"

namespace gt::gl {
namespace {

constexpr int filter_quads = 8192;

/// Noise at four contrasts. High contrast shows errors of the weights, and low contrast those of rounding.
Texels noise_pattern(Bench& bench, TexelFormat format, int width, int height) {
    return make_pattern(format, width, height, [&](int /*level*/, int /*x*/, int /*y*/) {
        return Texel{bench.random(0.8, 1), floor(bench.random(0, 2)), bench.random(),
                     bench.random(0.5, 0.55)};
    });
}

/// On stripes one texel wide, red rising from even to odd texels as green falls.
double stripe_offset(Bench& bench, TexelFormat format, int width, Filter filter, GLenum address) {
    const auto stripes = [](int /*level*/, int x, int /*y*/) {
        return Texel{1.0 * (x % 2), 1.0 - x % 2, 0, 1};
    };
    const Object texture = upload_texels(make_pattern(format, width, 1, stripes), false);
    std::vector<Probe> probes;
    for (int n = 0; n < 2 * filter_quads; ++n) {
        // Near a texel's centre or its edge, where a small move shows most.
        const double mark = 0.5 * floor(bench.random(2, 2 * width - 2));
        const double x = mark + bench.random(-0.5, 0.5) * exp2(bench.random(-8, 0));
        probes.push_back({static_cast<float>(x / width), 0.5F});
    }
    const std::vector<Float4> results =
        bench.sample(probes, Lookup::level, texture, make_sampler(filter, address));

    double worst = 0;
    for (std::size_t n = 0; n < probes.size(); ++n) {
        const double x = static_cast<double>(probes[n].u) * width;
        const double own = std::fmod(floor(x), 2);
        const double from_centre = abs(x - floor(x) - 0.5);
        const bool unmixed = results[n][0] == own && results[n][1] == 1 - own;
        if (filter == Filter::point) {
            if (!unmixed) worst = max(worst, 0.5 - from_centre);
        } else if (format == TexelFormat::rgba32f) {
            worst = max(worst, abs(abs(results[n][0] - own) - from_centre));
        } else if (unmixed) {
            worst = max(worst, from_centre);  // Eight bits of result hide the weight, but not that it is 0.
        }
    }
    return worst;
}

void add_filter_errors(Bench& bench, const Texels& texels, bool srgb, GLenum address, double offset,
                       ErrorLines& errors) {
    const Object texture = upload_texels(texels, srgb);
    const IdealFilter ideal(bench, texels, texture, address);
    std::vector<Probe> probes;
    for (int quad = 0; quad < filter_quads; ++quad) {
        // A device may keep one level for a quad, and 8 bits of its fraction.
        const double lod = max(floor(bench.random(-1, 4) * 256) / 256, 0.0);
        for (int i = 0; i < 4; ++i) {
            probes.push_back({static_cast<float>(bench.random(-0.25, 1.25)),
                              static_cast<float>(bench.random(-0.25, 1.25)), static_cast<float>(lod)});
        }
    }
    const Object sampler = make_sampler(Filter::trilinear, address);
    const Object ruler = level_ruler(texels.levels[0].width, texels.levels[0].height);
    const std::vector<Float4> levels = bench.sample(probes, Lookup::level, ruler, sampler);
    const std::vector<Float4> results = bench.sample(probes, Lookup::level, texture, sampler);

    for (std::size_t n = 0; n < probes.size(); ++n) {
        const Vec2d uv{probes[n].u, probes[n].v};
        const TexelRange range = ideal.trilinear(uv, levels[n][0], offset);
        const TexelRange read = ideal.texels_read(uv, levels[n][0]);
        for (std::size_t c = 0; c < 4; ++c) {
            errors.add(read.high[c] - read.low[c],
                       max(range.low[c] - results[n][c], results[n][c] - range.high[c]));
        }
    }
}

}  // namespace

double measure_texel_offset(Bench& bench) {
    double worst = 0;
    for (const TexelFormat format : {TexelFormat::rgba8, TexelFormat::rgba32f}) {
        for (const int width : {256, 200, 1025}) {
            for (const GLenum address : {GL_REPEAT, GL_CLAMP_TO_EDGE}) {
                worst = max(worst, stripe_offset(bench, format, width, Filter::point, address));
                worst = max(worst, stripe_offset(bench, format, width, Filter::trilinear, address));
            }
        }
    }
    return worst;
}

ErrorLines measure_filter(Bench& bench, std::initializer_list<TexelFormat> formats, bool srgb,
                          const Tolerances& allowed) {
    ErrorLines errors;
    for (const TexelFormat format : formats) {
        const Texels square = noise_pattern(bench, format, 64, 64);
        const Texels odd = noise_pattern(bench, format, 100, 60);
        add_filter_errors(bench, square, srgb, GL_REPEAT, allowed.texel_offset, errors);
        add_filter_errors(bench, odd, srgb, GL_REPEAT, allowed.texel_offset, errors);
        add_filter_errors(bench, odd, srgb, GL_CLAMP_TO_EDGE, allowed.texel_offset, errors);
    }
    return errors;
}

}  // namespace gt::gl
