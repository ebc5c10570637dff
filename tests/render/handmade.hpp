#pragma once

#include <algorithm>
#include <random>

#include "render/render.hpp"

/// Small scenes built without the loader.
namespace gt::test {

inline TexturePtr constant(double r, double g, double b, double a) { return constant_texture({r, g, b, a}); }

/// Smooth, tiling waves between low and high.
inline TexturePtr waves(unsigned seed, int size, Texel low, Texel high, bool srgb = false,
                        TexelFormat format = TexelFormat::rgba8) {
    std::vector<Texel> values;
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            Texel texel{};
            for (int c = 0; c < 4; ++c) {
                const double phase = 97.0 * seed + 53 * c;
                const double t = 0.5 + 0.5 * sin_degrees(phase + 360.0 * (c % 2 + 1) * x / size) *
                                           cos_degrees(2 * phase + 720.0 * y / size);
                texel[c] = mix(low[c], high[c], t);
            }
            values.push_back(texel);
        }
    }
    return make_texture("waves", encode_texels(format, size, size, values), srgb);
}

inline TexturePtr bumps(unsigned seed) { return waves(seed, 32, {0.3, 0.3, 0.9, 0}, {0.7, 0.7, 1, 1}); }

inline void aim(Scene& scene, Vec3<double, Ground> from, Vec3<double, Ground> at) {
    const auto forward = normalize(at - from);
    const auto right = normalize(cross(Vec3<double, Ground>{0, 0, 1}, forward));
    scene.camera = {96,
                    54,
                    to_world(scene.space, from),
                    to_world(scene.space, right),
                    to_world(scene.space, cross(forward, right)),
                    to_world(scene.space, forward),
                    false,
                    {0.64, 0.36},
                    1};
}

/// 1000 x 1000 units of hills `relief` high, under all eight layers.
inline Scene hills(std::string_view technique, double relief = 150) {
    Scene scene;
    Terrain& terrain = scene.terrain;
    terrain.technique = *std::ranges::find(techniques, technique, &Technique::name);
    const bool landscape = terrain.technique.family == Family::landscape;
    scene.space = landscape ? Space::unreal : Space::faf;
    scene.light.direction = to_world(scene.space, normalize(Vec3<double, Ground>{0.4, -0.5, 0.7}));
    aim(scene, {480, -100, 500}, {500, 450, 0});

    terrain.ground = {17, 17, {1000, 1000}};
    for (int j = 0; j < 17; ++j) {
        for (int i = 0; i < 17; ++i)
            terrain.ground.heights.push_back(relief * sin_degrees(35.0 * i) * cos_degrees(28.0 * j));
    }
    for (unsigned j = 0; j < 8; ++j) {
        Layer layer{waves(j, 32, {0.1, 0.1, 0.1, 0}, {0.9, 0.8, 0.7, 1}, landscape,
                          j == 5 ? TexelFormat::bc3 : TexelFormat::rgba8),
                    bumps(j + 8)};
        layer.roughness = {waves(j, 16, {0.5, 0, 0, 0}, {0.9, 0, 0, 0}), 0};
        layer.scale = 200 + 30 * j;
        layer.normal_scale = 700;
        layer.weight = {waves(j + 20, 16, {-0.5, 0, 0, 0}, {0.7, 0, 0, 0}), 0};
        layer.blend = static_cast<LayerBlend>(j % 3);
        terrain.layers.push_back(layer);
    }
    terrain.masks = {waves(30, 32, {-0.6, -0.6, -0.3, -0.3}, {0.8, 0.8, 0.9, 0.9}),
                     waves(31, 32, {-0.6, -0.6, -0.6, 0.4}, {0.7, 0.7, 0.7, 0.6})};
    terrain.map_normal =
        relief == 0 ? constant(0.5, 0.5, 0.5, 0.5) : waves(32, 64, {0, 0.1, 0, 0.1}, {0, 0.9, 0, 0.9});
    terrain.atlas = waves(33, 64, {0.5, 0, 0.5, 0}, {0.9, 1, 0.9, 1});
    terrain.info = constant(0, 1, 1, 1);
    return scene;
}

/// Adds a pyramid that faces the camera, and a volume over the whole terrain.
inline Scene with_rock(Scene scene) {
    auto geometry = std::make_shared<MeshGeometry>();
    const std::array<Vec3<double, Ground>, 4> base{
        {{250, 150, -170}, {750, 180, -170}, {760, 700, -170}, {240, 650, -170}}};
    for (std::uint32_t side = 0; side < 4; ++side) {
        const std::array<Vec3<double, Ground>, 3> corners{base[side], base[(side + 1) % 4], {500, 400, 330}};
        const auto normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
        const auto tangent = normalize(corners[1] - corners[0]);
        for (int k = 0; k < 3; ++k) {
            geometry->vertices.push_back({to_world(scene.space, corners[k]), to_world(scene.space, normal),
                                          to_world(scene.space, tangent),
                                          to_world(scene.space, cross(tangent, normal)),
                                          std::array<Vec2d, 3>{{{0, 2}, {2, 2}, {1, 0}}}[k]});
        }
        const std::uint32_t mirrored = scene.space == Space::faf ? 1 : 0;
        geometry->triangles.push_back({3 * side, 3 * side + 1 + mirrored, 3 * side + 2 - mirrored});
    }
    Mesh rock{.geometry = geometry,
              .base_color = waves(40, 32, {0, 0, 0.5, 1}, {0.2, 0.3, 0.9, 1}),
              .normal = bumps(41),
              .orm = constant(0.7, 0.8, 0, 1)};
    rock.blend.enabled = true;
    scene.meshes.push_back(rock);
    scene.volumes.push_back(
        {.origin = {0, 0, -200}, .size = {1000, 1000, 600}, .tile_count = 16, .tile_size = 16});
    return scene;
}

inline float at(const Image& image, std::string_view channel, int x, int y) {
    return image.find(channel)->values[image.index(x, y)];
}

inline std::vector<double> traced(const std::vector<TraceValue>& trace, std::string_view name) {
    const auto found = std::find_if(trace.rbegin(), trace.rend(),
                                    [&](const TraceValue& value) { return value.name == name; });
    return found == trace.rend() ? std::vector<double>{} : found->values;
}

inline int differing_pixels(const Image& a, const Image& b) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels(); ++i) {
        bool same = true;
        for (std::size_t c = 0; c < a.channels.size(); ++c)
            same = same && a.channels[c].values[i] == b.channels[c].values[i];
        count += same ? 0 : 1;
    }
    return count;
}

inline int pixels_outside(const Image& frame, const Bounds& bounds) {
    int count = 0;
    for (std::size_t i = 0; i < frame.pixels(); ++i) {
        bool inside = true;
        for (std::size_t c = 0; c < bounds.low.channels.size(); ++c) {
            const float value = frame.channels[c].values[i];
            inside = inside && value >= bounds.low.channels[c].values[i] &&
                     value <= bounds.high.channels[c].values[i];
        }
        count += inside ? 0 : 1;
    }
    return count;
}

}  // namespace gt::test
