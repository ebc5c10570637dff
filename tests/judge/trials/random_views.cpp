#include <fmt/core.h>

#include <algorithm>

#include "bench.hpp"
#include "render/render.hpp"
#include "support/dice.hpp"

namespace gt::trials {
namespace {

using GroundVector = Vec3<double, Ground>;

GroundVector direction(double azimuth, double elevation) {
    return {cos_degrees(azimuth) * cos_degrees(elevation), sin_degrees(azimuth) * cos_degrees(elevation),
            sin_degrees(elevation)};
}

/// Looks at a mesh or a spot on the ground, from near or far, from grazing to overhead, with some roll.
void throw_camera(Scene& scene, Dice& dice) {
    const Heightfield& ground = scene.terrain.ground;
    GroundVector target{dice.between(0.2, 0.8) * ground.extent.x, dice.between(0.2, 0.8) * ground.extent.y};
    target.z = ground.height_at({target.x, target.y});
    double distance = ground.extent.x / 2;
    if (!scene.meshes.empty()) {
        const Vec3d centre =
            scene.meshes[dice.below(static_cast<int>(scene.meshes.size()))].geometry->centre();
        target = to_ground(scene.space, centre);
        distance = length(centre - scene.camera.position);
    }
    distance *= exp2(dice.between(-2.5, 1));
    const double azimuth = dice.between(0, 360);
    GroundVector eye = target + direction(azimuth, 2 + 86 * square(dice.between(0, 1))) * distance;
    eye.z = max(eye.z, ground.height_at({eye.x, eye.y}) + distance / 100);

    const GroundVector forward = normalize(target - eye);
    const GroundVector right = normalize(cross(direction(azimuth + 90, 90 + dice.between(-15, 15)), forward));
    Camera& camera = scene.camera;
    camera.width = 160 + dice.below(200);
    camera.height = 90 + dice.below(120);
    camera.position = to_world(scene.space, eye);
    camera.right = to_world(scene.space, right);
    camera.up = to_world(scene.space, cross(forward, right));
    camera.forward = to_world(scene.space, forward);
    camera.orthographic = dice.chance(0.1);
    camera.half_extent.x = dice.between(0.25, 1.1) * (camera.orthographic ? distance : 1);
    camera.half_extent.y = camera.half_extent.x * camera.height / camera.width;
    camera.near_plane = distance * exp2(dice.between(-10, -3));
    camera.d3d9_pixel_centre = dice.chance(0.2);
}

void throw_parameters(Scene& scene, Dice& dice) {
    const double azimuth = dice.between(0, 360);
    scene.light.direction = to_world(scene.space, direction(azimuth, dice.between(8, 80)));
    Terrain& terrain = scene.terrain;
    if (terrain.technique.family != Family::landscape) {
        const Family family = terrain.technique.family;
        do {
            terrain.technique = techniques[dice.below(static_cast<int>(techniques.size()))];
        } while (terrain.technique.family != family);
        terrain.transition = exp2(dice.between(-10, family == Family::terrain400 ? 0.6 : -1));
        terrain.exact_normal_buffers = dice.chance(0.2);
    }
    for (Layer& layer : terrain.layers) layer.scale *= exp2(dice.between(-1, 1));
    for (Volume& volume : scene.volumes) {
        volume.storage =
            dice.one_of({PageStorage::exact, PageStorage::unorm8, PageStorage::unorm8, PageStorage::bc});
        volume.yaw += dice.chance(0.3) ? dice.between(-10, 10) : 0;
    }
    for (Mesh& mesh : scene.meshes) {
        mesh.blend.fade_start *= exp2(dice.between(-1, 2));
        mesh.blend.fade_range *= exp2(dice.between(-1.5, 1));
        mesh.blend.noise_tile *= exp2(dice.between(-1, 2));
        mesh.blend.noise_strength = dice.between(0, 1);
        mesh.blend.tint = {dice.between(0.7, 1), dice.between(0.7, 1), dice.between(0.7, 1)};
    }
}

}  // namespace

bool try_random_views(Bench& bench, unsigned first_seed, unsigned count) {
    int failed = 0;
    int inconclusive = 0;
    std::int64_t outside = 0;
    std::size_t pixels = 0;
    for (unsigned seed = first_seed; seed < first_seed + count; ++seed) {
        Dice dice(seed, 0);
        Scene scene = bench.scenes[dice.below(static_cast<int>(bench.scenes.size()))];
        throw_camera(scene, dice);
        throw_parameters(scene, dice);
        const Image capture = bench.gpu.capture(scene);
        const CaptureVerdict verdict =
            judge(scene, render(scene).frame, capture, bench.profile.tolerances).verdict;
        pixels += capture.pixels();
        outside += verdict.outside;
        inconclusive += verdict.verdict == Verdict::inconclusive ? 1 : 0;
        if (verdict.outside == 0) continue;
        ++failed;
        const Offender& worst = verdict.worst.front();
        fmt::print("seed {}: {} as {}, {} x {}: {} outside; {} at {},{} is {}, not in [{}, {}]\n", seed,
                   scene.name, scene.terrain.technique.name, capture.width, capture.height, verdict.outside,
                   worst.channel, worst.pixel.x, worst.pixel.y, worst.captured, worst.low, worst.high);
    }
    fmt::print("{} views from seed {}: {} failed, {} inconclusive; {} of {} pixels outside\n", count,
               first_seed, failed, inconclusive, outside, pixels);
    return failed == 0;
}

}  // namespace gt::trials
