#include "load/generate/generate_heightmap.hpp"

#include "load/generate/generate_erosion.hpp"
#include "load/generate/generate_pattern.hpp"

namespace gt {
namespace {

enum class Landform { hills, mountain, dunes, mesas, slope };

struct LandOptions {
    int side;
    int cells;
    std::uint32_t seed;
};

Field mountain_land(const LandOptions& o) {
    const Field massifs = fractal_field(o.side, {o.cells, o.cells, 5, 0.6}, o.seed);
    const double last = o.side - 1;
    const Field steepness = make_field(o.side, o.side, [&](int x, int y) {
        // A valley opens towards the last row, with the peaks around its head.
        const double from_valley = sqrt(square(x / last - 0.5) + 0.45 * square(y / last - 1));
        const double peaks = rise(from_valley + 0.25 * (massifs(x, y) - 0.5), 0.1, 0.52);
        const double summit = rise(sqrt(square(x / last - 0.5) + square(y / last - 0.25)), 0.3, 0);
        return (0.16 + peaks) * (0.35 + massifs(x, y)) + 0.6 * summit;
    });
    return eroded_land(steepness, o.seed);
}

Field dune_land(const LandOptions& o) {
    const Field bend = fractal_field(o.side, {o.cells, o.cells, 2, 0.35}, o.seed);
    const Field swell = fractal_field(o.side, {o.cells, o.cells, 2}, o.seed + 1);
    return make_field(o.side, o.side, [&](int x, int y) {
        const double phase = o.cells * (1.6 * x + 0.9 * y) / o.side + 2 * bend(x, y);
        const double f = phase - floor(phase);
        const double dune = min(rise(f, 0, 0.85), rise(f, 1, 0.6));  // A long windward side and a crest.
        return 0.6 * dune * swell(x, y) + 0.5 * bend(x, y);
    });
}

Field mesa_land(const LandOptions& o) {
    const Field plan = fractal_field(o.side, {o.cells, o.cells, 4, 0.4}, o.seed);
    return make_field(o.side, o.side,
                      [&](int x, int y) { return 0.75 * rise(plan(x, y), 0.48, 0.66) + 0.25 * plan(x, y); });
}

Field landform_field(Landform landform, const LandOptions& o) {
    switch (landform) {
        case Landform::mountain:
            return mountain_land(o);
        case Landform::dunes:
            return dune_land(o);
        case Landform::mesas:
            return mesa_land(o);
        case Landform::slope:
            return make_field(o.side, o.side, [](int x, int) { return x; });
        case Landform::hills:
            break;
    }
    return fractal_field(o.side, {o.cells, o.cells, 5, 0.42}, o.seed);
}

}  // namespace

Field generate_heightmap(const Setting& generator) {
    generator.allow({"generate", "seed", "size", "features", "bumps", "tilt"});
    const Landform landform =
        generator["generate"].choice({"hills", "mountain", "dunes", "mesas", "slope"}, Landform::hills);
    const LandOptions options{.side = generator["size"].whole(129, 9, limits::generated_side + 1),
                              .cells = generator["features"].whole(3, 1, 64),
                              .seed = generator["seed"].seed() * 64};
    const double bumps = generator["bumps"].number(0, 0, 100);
    const Vec2d tilt = generator["tilt"].pair({0, 0});

    const int side = options.side;
    const Field land = stretched(landform_field(landform, options));
    const Field rough =
        fractal_field(side, {8 * options.cells, 8 * options.cells, 4, 0.55}, options.seed + 9);
    return stretched(make_field(side, side, [&](int x, int y) {
        return land(x, y) + bumps * rough(x, y) + (tilt.x * x + tilt.y * y) / (side - 1);
    }));
}

}  // namespace gt
