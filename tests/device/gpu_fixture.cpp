#include "gpu_fixture.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "core/error.hpp"
#include "load/with_shaders.hpp"

namespace gt::test {
namespace {

Layer plain_layer(const Texel& albedo) {
    return {.albedo = constant_texture(albedo),
            .normal = constant_texture({0.5, 0.5, 1, albedo[3]}),
            .roughness = {constant_texture({0.5})},
            .weight = {constant_texture({1})}};
}

}  // namespace

void OnGpu::SetUp() {
    try {
        gpu();
    } catch (const DeviceError& error) {
        GTEST_SKIP() << error.what();
    }
}

Gpu& OnGpu::gpu() {
    static auto* const device = new Gpu;  // Never closed: the driver may be gone by the time statics are.
    return *device;
}

Scene flat_terrain() {
    Scene scene;
    scene.camera = {16, 16, {8, 10, 8}, {1, 0, 0}, {0, 0, -1}, {0, -1, 0}, true, {8, 8}};
    scene.light.direction = {0, 1, 0};
    Terrain& terrain = scene.terrain;
    terrain.ground = {2, 2, {16, 16}, {0, 0, 0, 0}};
    terrain.layers = {plain_layer({1, 0, 0, 1}), plain_layer({0, 1, 0, 1})};
    terrain.masks = {constant_texture({0, 0, 0, 0}), constant_texture({0, 0, 0, 0.5})};
    terrain.map_normal = constant_texture({0.5, 0.5, 0.5, 0.5});
    terrain.atlas = constant_texture({0.5, 0.5, 0.5, 0.5});
    terrain.info = constant_texture({1, 1, 1, 1});
    return scene;
}

Scene wall_on_landscape() {
    Scene scene;
    scene.space = Space::unreal;
    scene.camera = {16, 16, {0, 80, 80}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, true, {80, 80}};
    scene.light.direction = {-0.6, 0, 0.8};
    scene.terrain.technique = *std::ranges::find(techniques, "LandscapeLayerBlend", &Technique::name);
    scene.terrain.ground = {2, 2, {160, 160}, {0, 0, 0, 0}};
    scene.terrain.layers = {plain_layer({0, 0.5, 0, 1})};
    scene.volumes = {{.origin = {0, 0, -100},
                      .size = {160, 160, 400},
                      .tile_count = 2,
                      .tile_size = 8,
                      .border = 2,
                      .storage = PageStorage::exact}};

    auto wall = std::make_shared<MeshGeometry>();
    for (const Vec2d corner : {Vec2d{0, 0}, Vec2d{0, 160}, Vec2d{160, 160}, Vec2d{160, 0}}) {
        wall->vertices.push_back({{100, corner.x, corner.y}, {-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, corner});
    }
    wall->triangles = {{0, 1, 2}, {0, 2, 3}};
    scene.meshes = {{.geometry = wall,
                     .base_color = constant_texture({1, 0, 0, 1}),
                     .normal = constant_texture({0.5, 0.5, 1, 1}),
                     .orm = constant_texture({1, 0.8, 0, 1}),
                     .blend = {.enabled = true, .fade_start = 5, .fade_range = 100, .noise_strength = 0}}};
    return scene;
}

Scene with_shader(const Scene& scene, const std::filesystem::path& file) {
    return with_shaders({scene}, {&file, 1}, {}).scene;
}

float value_at(const Image& frame, std::string_view channel, int x, int y) {
    return frame.find(channel)->values[frame.index(x, y)];
}

double largest_difference(const Image& a, const Image& b) {
    double largest = 0;
    for (const Channel& channel : a.channels) {
        const Plane& other = b.find(channel.name)->values;
        for (std::size_t i = 0; i < a.pixels(); ++i) {
            const double difference = std::fabs(channel.values[i] - other[i]);
            if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
            largest = std::max(largest, difference);
        }
    }
    return largest;
}

}  // namespace gt::test
