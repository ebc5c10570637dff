#include "load/generate/generate_paint.hpp"

#include <algorithm>

#include "load/generate/generate_pattern.hpp"

namespace gt {
namespace {

/// A field of the vertices, read at the centre of a map-wide texel.
double under_texel(const Field& field, int x, int y, int side) {
    return read_clamped(field, (x + 0.5) * (field.width - 1) / side, (y + 0.5) * (field.height - 1) / side);
}

/// Paint goes where a measure of the ground lies between two ends.
struct PaintRule {
    const Field* measure;
    Vec2d ends;
    double margin;  // Half the width of the border at each end.
};

Field paint_field(const Setting& generator, const Relief& relief, std::uint32_t seed) {
    const int side = generated_side(generator);
    const int cells = generator["features"].whole(6, 1, 256);
    const double cover = generator["cover"].number(0.5, 0, 1);
    const double softness = generator["softness"].number(0.2, 0.001, 1);
    const double amount = generator["amount"].number(1, 0, 1);

    const auto [lowest, highest] = std::ranges::minmax(relief.height.values);
    std::vector<PaintRule> rules;
    const auto add_rule = [&](std::string_view key, const Field& measure, double span) {
        if (generator[key]) rules.push_back({&measure, generator[key].range({}), softness * span});
    };
    add_rule("height", relief.height, max(highest - lowest, 1e-6) / 4);
    add_rule("slope", relief.slope, 30);
    add_rule("hollow", relief.hollow, 15);
    const bool patchy = generator["cover"] || rules.empty();

    const Field noise = fractal_field(side, {cells, cells, 5, 0.6}, seed);
    const double threshold = mix(1 + softness, -softness, cover);
    return make_field(side, side, [&](int x, int y) {
        double paint = patchy ? amount * rise(noise(x, y) - threshold, -softness, softness) : amount;
        for (const auto& [measure, ends, margin] : rules) {
            if (paint == 0) break;
            const double value = under_texel(*measure, x, y, side) + 4 * margin * (noise(x, y) - 0.5);
            paint *= rise(value - ends.x, -margin, margin) * rise(ends.y - value, -margin, margin);
        }
        return paint;
    });
}

/// How far each vertex lies below the shadow that the land casts, in one sweep away from the sun.
Field shadow_depth(const Relief& relief, Vec3<double, Ground> sun) {
    const Field& height = relief.height;
    const Vec2d towards{sun.x * (height.width - 1) / relief.extent.x,
                        sun.y * (height.height - 1) / relief.extent.y};
    const bool by_columns = abs(towards.x) > abs(towards.y);
    const double along = by_columns ? towards.x : towards.y;
    Field depth(height.width, height.height);
    if (abs(along) < 1e-12) return depth;

    const double sideways = (by_columns ? towards.y : towards.x) / abs(along);
    const double drop = sun.z / abs(along);
    const int lines = by_columns ? height.width : height.height;
    const int length = by_columns ? height.height : height.width;
    Field ceiling(length, 1, -1e30F);  // The top of the shadow over the line before.
    for (int step = 0; step < lines; ++step) {
        const int line = along > 0 ? lines - 1 - step : step;
        Field next(length, 1);
        for (int i = 0; i < length; ++i) {
            const int x = by_columns ? line : i;
            const int y = by_columns ? i : line;
            const auto top = static_cast<float>(read_clamped(ceiling, i + sideways, 0) - drop);
            next(i, 0) = std::max(top, height(x, y));
            depth(x, y) = next(i, 0) - height(x, y);
        }
        ceiling = std::move(next);
    }
    return depth;
}

}  // namespace

Relief::Relief(const Heightfield& ground) : extent(ground.extent) {
    const int columns = ground.columns;
    const int rows = ground.rows;
    height = make_field(columns, rows, [&](int x, int y) { return ground.height(x, y); });
    slope = make_field(columns, rows, [&](int x, int y) {
        const auto normal = ground.vertex_normal(x, y);
        return atan2_degrees(sqrt(square(normal.x) + square(normal.y)), normal.z);
    });
    const int radius = std::max(columns / 64, 2);
    const double reach = 0.5 * radius * extent.x / (columns - 1);
    const Field around = blurred(height, radius);
    constexpr double degrees_per_radian = 57.29577951308232;  // The angles are small.
    hollow = make_field(columns, rows, [&](int x, int y) {
        return clamp(degrees_per_radian * (around(x, y) - height(x, y)) / reach, -90, 90);
    });
}

Texels generate_paint(const Setting& generator, const Relief& relief, PaintChannels channels) {
    generator["generate"].choice({"paint"}, 0);
    generator.allow({"generate", "seed", "size", "features", "cover", "softness", "amount", "height", "slope",
                     "hollow", "compress", "channel"});
    const std::uint32_t seed = generator["seed"].seed() * 64;
    if (channels == PaintChannels::grey) {
        const Field paint = paint_field(generator, relief, seed);
        return rgba8_from({&paint, &paint, &paint, &paint});
    }
    const std::uint32_t first = channels == PaintChannels::mask0 ? seed : seed + 4;
    std::array<Field, 4> fields;
    for_each_index(4, [&](int c) { fields[c] = paint_field(generator, relief, first + c); });
    if (channels == PaintChannels::mask1) {
        for (float& multiplier : fields[3].values) multiplier = 0.5F - 0.1F * multiplier;
    }
    const auto& [r, g, b, a] = fields;
    return rgba8_from({&r, &g, &b, &a});
}

Texels generate_info(const Setting& generator, const Relief& relief, Vec3<double, Ground> sun) {
    generator["generate"].choice({"shadows"}, 0);
    generator.allow({"generate", "seed", "size", "compress"});
    const int side = generated_side(generator);
    const Field depth = shadow_depth(relief, sun);
    const double penumbra = relief.extent.x / (relief.height.width - 1);
    const Field lit = blurred(
        make_field(depth.width, depth.height, [&](int x, int y) { return rise(depth(x, y), penumbra, 0); }),
        1);
    const Field visibility =
        make_field(side, side, [&](int x, int y) { return under_texel(lit, x, y, side); });
    const Field open = make_field(side, side, [&](int x, int y) {
        return 1 - 0.5 * rise(under_texel(relief.hollow, x, y, side), -15, 30);
    });
    const Field dry(side, side);
    return rgba8_from({&dry, &open, &dry, &visibility});
}

}  // namespace gt
