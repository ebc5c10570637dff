#include "device/calibrate/ideal_filter.hpp"

#include <algorithm>
#include <cmath>

namespace gt::gl {

void TexelRange::add(const Texel& value) { add(TexelRange{value, value}); }

void TexelRange::add(const TexelRange& other) {
    for (std::size_t c = 0; c < 4; ++c) {
        low[c] = min(low[c], other.low[c]);
        high[c] = max(high[c], other.high[c]);
    }
}

IdealFilter::IdealFilter(const Bench& bench, const Texels& texels, const Object& texture, GLenum address)
    : wrap_(address == GL_REPEAT) {
    const Object point = make_sampler(Filter::point, GL_REPEAT);
    for (const MipLevel& mip : texels.levels) {
        const std::vector<Probe> centres = texel_centres(texels, static_cast<int>(levels_.size()));
        levels_.push_back({mip.width, mip.height, bench.sample(centres, Lookup::level, texture, point)});
    }
}

const IdealFilter::Level& IdealFilter::level_at(double lod) const {
    return levels_[std::min(static_cast<std::size_t>(max(lod, 0.0)), levels_.size() - 1)];
}

const Float4& IdealFilter::texel(const Level& level, int x, int y) const {
    const auto address = [&](int i, int size) {
        return static_cast<std::size_t>(wrap_ ? (i % size + size) % size : std::clamp(i, 0, size - 1));
    };
    return level
        .texels[address(y, level.height) * static_cast<std::size_t>(level.width) + address(x, level.width)];
}

Texel IdealFilter::bilinear(const Level& level, double x, double y) const {
    const int left = static_cast<int>(floor(x));
    const int top = static_cast<int>(floor(y));
    const Float4& a = texel(level, left, top);
    const Float4& b = texel(level, left + 1, top);
    const Float4& c = texel(level, left, top + 1);
    const Float4& d = texel(level, left + 1, top + 1);
    Texel value{};
    for (std::size_t i = 0; i < 4; ++i) {
        value[i] = mix(mix<double>(a[i], b[i], x - left), mix<double>(c[i], d[i], x - left), y - top);
    }
    return value;
}

TexelRange IdealFilter::bilinear_range(const Level& level, Vec2d uv, double offset) const {
    // The filter is linear on each axis between texel centres, so its extremes are at the ends or on a
    // centre.
    const auto stops = [&](double x) { return std::array{x - offset, x + offset, std::round(x)}; };
    const auto count = [&](double x) { return abs(std::round(x) - x) < offset ? 3U : 2U; };
    const double x = uv.x * level.width - 0.5;
    const double y = uv.y * level.height - 0.5;
    TexelRange range;
    for (std::size_t j = 0; j < count(y); ++j) {
        for (std::size_t i = 0; i < count(x); ++i) range.add(bilinear(level, stops(x)[i], stops(y)[j]));
    }
    return range;
}

TexelRange IdealFilter::trilinear(Vec2d uv, double lod, double offset) const {
    TexelRange range = bilinear_range(level_at(lod), uv, offset);
    if (lod <= 0) return range;
    const TexelRange coarser = bilinear_range(level_at(lod + 1), uv, offset);
    for (std::size_t c = 0; c < 4; ++c) {
        range.low[c] = mix(range.low[c], coarser.low[c], lod - floor(lod));
        range.high[c] = mix(range.high[c], coarser.high[c], lod - floor(lod));
    }
    return range;
}

TexelRange IdealFilter::texels_read(Vec2d uv, double lod) const {
    TexelRange range;
    for (const Level* level : {&level_at(lod), &level_at(std::ceil(lod))}) {
        const int left = static_cast<int>(floor(uv.x * level->width - 0.5));
        const int top = static_cast<int>(floor(uv.y * level->height - 0.5));
        for (int n = 0; n < 4; ++n) {
            const Float4& value = texel(*level, left + n % 2, top + n / 2);
            range.add(Texel{value[0], value[1], value[2], value[3]});
        }
    }
    return range;
}

}  // namespace gt::gl
