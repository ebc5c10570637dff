#include "load/generate/generate_material.hpp"

#include <algorithm>

#include "load/generate/generate_pattern.hpp"

namespace gt {
namespace {

/// One texel of a material before it is coloured.
struct Grain {
    double height = 0;
    double shade = 1;   // Multiplies the colour.
    double accent = 0;  // How far the colour goes towards the accent colour.
};

struct Grains {
    Field height, shade, accent;
};

template <class Function>
Grains make_grains(int side, const Function& grain_at) {
    Grains grains{{side, side}, {side, side}, {side, side}};
    for_each_index(side, [&](int y) {
        for (int x = 0; x < side; ++x) {
            const Grain grain = grain_at(x, y);
            grains.height(x, y) = static_cast<float>(grain.height);
            grains.shade(x, y) = static_cast<float>(grain.shade);
            grains.accent(x, y) = static_cast<float>(saturate(grain.accent));
        }
    });
    grains.height = stretched(std::move(grains.height));
    return grains;
}

Grains sand_grains(int side, std::uint32_t seed) {
    const Field drift = fractal_field(side, {3, 3, 4}, seed);
    const Field bend = fractal_field(side, {4, 4, 3, 0.35}, seed + 1);
    const Field grit = fractal_field(side, {32, 32, 2, 0.8}, seed + 2);
    return make_grains(side, [&](int x, int y) {
        const double phase = (16.0 * y + 5.0 * x) / side + 1.9 * bend(x, y);
        const double f = phase - floor(phase);
        const double ripple = smoothstep(min(f / 0.65, (1 - f) / 0.35));  // Steeper in the lee.
        const double strength = 0.45 + 0.55 * rise(drift(x, y), 0.15, 0.7);
        return Grain{.height = 0.3 * ripple * strength + 0.7 * drift(x, y) + 0.04 * grit(x, y),
                     .shade = 0.95 + 0.04 * ripple * strength + 0.07 * grit(x, y),
                     .accent = 0.5 * (1 - drift(x, y)) + 0.15 * (1 - ripple) * strength};
    });
}

Grains grass_grains(int side, std::uint32_t seed) {
    const Field clumps = fractal_field(side, {8, 8, 4, 0.75}, seed);
    const Field tufts = warped(fractal_field(side, {40, 24, 2, 0.7}, seed + 1), 0.02, 10, seed + 2);
    const Field dry = fractal_field(side, {4, 4, 5, 0.7}, seed + 3);
    return make_grains(side, [&](int x, int y) {
        return Grain{.height = 0.65 * clumps(x, y) + 0.35 * tufts(x, y),
                     .shade = 0.68 + 0.3 * clumps(x, y) + 0.34 * tufts(x, y),
                     .accent = rise(dry(x, y), 0.35, 0.9)};
    });
}

Grains dirt_grains(int side, std::uint32_t seed) {
    const Field lumps = fractal_field(side, {5, 5, 5, 0.65}, seed);
    const Cells stones = cell_fields(side, 18, 18, 0.25, seed + 1);
    return make_grains(side, [&](int x, int y) {
        const double radius = 0.9 * stones.shade(x, y) - 0.45;
        const double stone = rise(stones.centre(x, y), radius, radius - 0.25);
        return Grain{
            .height = lumps(x, y) + 0.25 * stone, .shade = 0.78 + 0.44 * lumps(x, y), .accent = stone};
    });
}

Grains gravel_grains(int side, std::uint32_t seed) {
    const Field heaps = fractal_field(side, {4, 4, 5, 0.7}, seed);
    const Cells stones = cell_fields(side, 16, 16, 0.3, seed + 1);
    return make_grains(side, [&](int x, int y) {
        const double top = rise(stones.edge(x, y), -0.05, 0.35);
        return Grain{.height = 0.6 * heaps(x, y) + top * (0.25 + 0.12 * stones.facet(x, y)),
                     .shade = 0.66 + 0.22 * top + 0.16 * stones.shade(x, y) + 0.2 * heaps(x, y),
                     .accent = top * square(stones.shade(x, y))};
    });
}

Grains rock_grains(int side, std::uint32_t seed) {
    const Cells slabs = cell_fields(side, 5, 4, 0.45, seed);
    const Cells chips = cell_fields(side, 13, 11, 0.45, seed + 1);
    const Field weather = fractal_field(side, {4, 4, 6, 0.7}, seed + 2);
    const Field stain = fractal_field(side, {5, 3, 5, 0.6}, seed + 3);
    return make_grains(side, [&](int x, int y) {
        const double slab = rise(slabs.edge(x, y), -0.03, 0.12);
        const double chip = rise(chips.edge(x, y), -0.05, 0.2);
        const double crack = (1 - slab) * rise(stain(x, y), 0.7, 0.3);
        return Grain{
            .height = 0.36 * slab * slabs.facet(x, y) + 0.13 * chip * chips.facet(x, y) +
                      0.5 * weather(x, y) - 0.1 * crack,
            .shade = (0.66 + 0.44 * weather(x, y) + 0.12 * slabs.shade(x, y) + 0.14 * chips.shade(x, y)) *
                     (1 - 0.4 * crack),
            .accent = rise(stain(x, y) + 0.2 * chips.shade(x, y), 0.5, 1.0)};
    });
}

Grains sandstone_grains(int side, std::uint32_t seed) {
    const Field beds = warped(fractal_field(side, {1, 7, 4, 0.75}, seed), 0.012, 4, seed + 1);
    const Cells blocks = cell_fields(side, 7, 4, 0.3, seed + 2);
    const Field weather = fractal_field(side, {6, 8, 5, 0.7}, seed + 3);
    const Field streaks = fractal_field(side, {18, 2, 3, 0.7}, seed + 4);
    return make_grains(side, [&](int x, int y) {
        const double whole = rise(blocks.edge(x, y), -0.02, 0.09);
        const double joint = (1 - whole) * rise(weather(x, y), 0.7, 0.35);
        const double ledge = rise(beds(x, y), 0.35, 0.6);
        return Grain{
            .height = 0.2 * ledge + 0.2 * beds(x, y) + 0.3 * whole * blocks.facet(x, y) +
                      0.3 * weather(x, y) - 0.08 * joint,
            .shade = (0.72 + 0.26 * weather(x, y) + 0.22 * streaks(x, y) + 0.08 * blocks.shade(x, y)) *
                     (1 - 0.35 * joint),
            .accent = rise(beds(x, y), 0.3, 1.0)};
    });
}

Grains mud_grains(int side, std::uint32_t seed) {
    const Cells plates = cell_fields(side, 9, 9, 0.25, seed);
    const Field silt = fractal_field(side, {4, 4, 5, 0.6}, seed + 1);
    return make_grains(side, [&](int x, int y) {
        const double plate = rise(plates.edge(x, y), 0, 0.14);
        return Grain{.height = 0.3 * plate + 0.08 * plate * plates.facet(x, y) + 0.6 * silt(x, y),
                     .shade = 0.66 + 0.28 * plate + 0.08 * plates.shade(x, y) + 0.1 * silt(x, y),
                     .accent = plate * silt(x, y)};
    });
}

Grains snow_grains(int side, std::uint32_t seed) {
    const Field drifts = warped(fractal_field(side, {4, 7, 4, 0.5}, seed), 0.04, 4, seed + 1);
    return make_grains(side, [&](int x, int y) {
        return Grain{.height = drifts(x, y), .accent = rise(drifts(x, y), 0.6, 0)};
    });
}

Grains forest_grains(int side, std::uint32_t seed) {
    const Cells crowns = cell_fields(side, 20, 20, 0.25, seed);
    const Field stands = fractal_field(side, {4, 4, 3, 0.6}, seed + 1);
    return make_grains(side, [&](int x, int y) {
        const double crown = rise(crowns.centre(x, y), 0.85, -0.1);
        return Grain{.height = 0.6 * crown + 0.4 * stands(x, y),
                     .shade = 0.55 + 0.75 * crown,
                     .accent = crown * (0.6 * crowns.shade(x, y) + 0.6 * stands(x, y))};
    });
}

Grains cloud_grains(int side, std::uint32_t seed) {
    const Field billows = fractal_field(side, {4, 4, 6, 0.65}, seed);
    const Field hue = fractal_field(side, {3, 3, 5, 0.6}, seed + 1);
    return make_grains(side, [&](int x, int y) {
        return Grain{.height = billows(x, y), .shade = 0.7 + 0.6 * billows(x, y), .accent = hue(x, y)};
    });
}

struct MaterialKind {
    std::string_view name;
    Grains (*grains)(int side, std::uint32_t seed);
    Rgb<double> colour, accent;
    double roughness;
    double depth;  // The span of the height, as a share of one repeat.
};

constexpr std::array<MaterialKind, 10> material_kinds{{
    {"sand", sand_grains, {0.86, 0.72, 0.52}, {0.76, 0.58, 0.39}, 0.85, 0.018},
    {"grass", grass_grains, {0.27, 0.39, 0.15}, {0.46, 0.48, 0.21}, 0.9, 0.025},
    {"dirt", dirt_grains, {0.44, 0.34, 0.24}, {0.56, 0.52, 0.46}, 0.9, 0.045},
    {"gravel", gravel_grains, {0.52, 0.49, 0.45}, {0.66, 0.6, 0.52}, 0.8, 0.035},
    {"rock", rock_grains, {0.46, 0.45, 0.44}, {0.53, 0.46, 0.38}, 0.75, 0.09},
    {"sandstone", sandstone_grains, {0.66, 0.38, 0.24}, {0.82, 0.6, 0.42}, 0.8, 0.07},
    {"mud", mud_grains, {0.64, 0.5, 0.37}, {0.74, 0.63, 0.49}, 0.75, 0.025},
    {"snow", snow_grains, {0.94, 0.95, 0.97}, {0.84, 0.88, 0.95}, 0.6, 0.04},
    {"forest", forest_grains, {0.11, 0.21, 0.11}, {0.22, 0.33, 0.13}, 0.9, 0.035},
    {"clouds", cloud_grains, {0.54, 0.5, 0.45}, {0.45, 0.5, 0.53}, 0.8, 0.04},
}};

Texels normal_texels(const Field& height, double depth) {
    const int side = height.width;
    const double steepness = depth * side / 2;
    std::array<Field, 3> encoded{{{side, side}, {side, side}, {side, side}}};
    const auto before = [side](int i) { return i == 0 ? side - 1 : i - 1; };
    const auto after = [side](int i) { return i + 1 == side ? 0 : i + 1; };
    for_each_index(side, [&](int y) {
        for (int x = 0; x < side; ++x) {
            const Vec3d normal =
                normalize(Vec3d{(height(before(x), y) - height(after(x), y)) * steepness,
                                (height(x, before(y)) - height(x, after(y))) * steepness, 1});
            for (int c = 0; c < 3; ++c) encoded[c](x, y) = static_cast<float>(0.5 * normal[c] + 0.5);
        }
    });
    const auto& [r, g, b] = encoded;
    return rgba8_from({&r, &g, &b, &height});
}

}  // namespace

GeneratedMaterial generate_material(const Setting& generator) {
    generator.allow(
        {"generate", "seed", "size", "color", "accent", "bump", "roughness", "compress", "channel"});
    std::array<std::string_view, material_kinds.size()> names;
    std::ranges::transform(material_kinds, names.begin(), &MaterialKind::name);
    const MaterialKind& kind = material_kinds[generator["generate"].choice(names, 0)];
    const Rgb<double> colour = generator["color"].colour(kind.colour);
    const Rgb<double> accent = generator["accent"].colour(colour + (kind.accent - kind.colour));
    const Vec2d roughness = generator["roughness"].pair({kind.roughness + 0.05, kind.roughness - 0.05});
    const double depth = kind.depth * generator["bump"].number(1, 0, 100);

    const int side = generated_side(generator);
    const Grains grains = kind.grains(side, generator["seed"].seed() * 64);
    const Field& height = grains.height;
    const auto albedo = [&](int c) {
        return make_field(side, side, [&](int x, int y) {
            return mix<double>(colour[c], accent[c], grains.accent(x, y)) * grains.shade(x, y);
        });
    };
    const Field r = albedo(0);
    const Field g = albedo(1);
    const Field b = albedo(2);
    const Field open = make_field(side, side, [&](int x, int y) { return 0.55 + 0.6 * height(x, y); });
    const Field rough = make_field(
        side, side, [&](int x, int y) { return mix<double>(roughness.x, roughness.y, height(x, y)); });
    const Field metal(side, side);
    return {rgba8_from({&r, &g, &b, &height}), normal_texels(height, depth),
            rgba8_from({&open, &rough, &metal, &height})};
}

}  // namespace gt
