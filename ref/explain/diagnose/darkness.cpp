#include "explain/diagnose/darkness.hpp"

#include <bit>
#include <cmath>

#include <set>
#include "explain/diagnose/measures.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

template <class Space = World>
Vec3<double, Space> vector_at(const Image& frame, std::size_t first, std::size_t i) {
    return {frame.channels[first].values[i], frame.channels[first + 1].values[i],
            frame.channels[first + 2].values[i]};
}

std::vector<LitPoint> lit_points(const Image& frame) {
    const Channel* occlusion = frame.find("occlusion:0.0");
    std::vector<LitPoint> points;
    for (std::size_t i = 0; i < frame.pixels(); ++i) {
        points.push_back({.position = vector_at(frame, first_channel("position"), i),
                          .normal = vector_at(frame, first_channel("normal"), i),
                          .albedo = vector_at<Colour>(frame, first_channel("albedo"), i),
                          .roughness = frame.channels[first_channel("roughness")].values[i],
                          .occlusion = occlusion != nullptr ? occlusion->values[i] : 1});
    }
    return points;
}

/// The four inputs multiply, so the order of swapping them matters. Each gets its mean effect over all
/// orders (its Shapley value), and those add up to the whole. `seen` is the true total luminance, if known.
std::optional<Darkness> split_darkness(const Scene& scene, const std::vector<LitPoint>& usual,
                                       const std::vector<LitPoint>& actual, std::optional<double> seen) {
    std::array<double, 16> luminance{};  // Bit k of the index: input k is the actual one.
    for (unsigned swapped = 0; swapped < luminance.size(); ++swapped) {
        for (std::size_t i = 0; i < usual.size(); ++i) {
            const auto from = [&](unsigned bit) -> const LitPoint& {
                return (swapped & bit) != 0 ? actual[i] : usual[i];
            };
            luminance[swapped] += relative_luminance(light_point(scene, {.position = usual[i].position,
                                                                         .normal = from(2).normal,
                                                                         .albedo = from(1).albedo,
                                                                         .roughness = from(4).roughness,
                                                                         .occlusion = from(8).occlusion}));
        }
    }
    const double change = seen.value_or(luminance.back()) - luminance.front();
    constexpr double least_change = 0.02;
    const auto alters = [&](double total) {
        return abs(total - luminance.front()) > least_change * luminance.front();
    };
    const bool altered = alters(luminance.front() + change) || std::ranges::any_of(luminance, alters);
    if (!(altered && abs(change) > 0 && luminance.front() > 0)) return std::nullopt;

    const auto share = [&](unsigned bit) {
        constexpr std::array<double, 4> orders{6, 2, 2,
                                               6};  // Of 24, with that many inputs swapped before it.
        double effect = 0;
        for (unsigned before = 0; before < luminance.size(); ++before) {
            if ((before & bit) != 0) continue;
            effect += orders[static_cast<std::size_t>(std::popcount(before))] / 24 *
                      (luminance[before | bit] - luminance[before]);
        }
        return effect / change + 0.0;  // No "-0".
    };
    return Darkness{.brightness = 1 + change / luminance.front(),
                    .colour = share(1),
                    .normal = share(2),
                    .roughness = share(4),
                    .occlusion = share(8),
                    .lighting = (seen.value_or(luminance.back()) - luminance.back()) / change + 0.0};
}

Vec3<double, Ground> facet_under(const Heightfield& ground, const Vec3<double, Ground>& p) {
    const Vec2d cell{ground.extent.x / (ground.columns - 1), ground.extent.y / (ground.rows - 1)};
    const double rise_x =
        ground.height_at({p.x + cell.x / 2, p.y}) - ground.height_at({p.x - cell.x / 2, p.y});
    const double rise_y =
        ground.height_at({p.x, p.y + cell.y / 2}) - ground.height_at({p.x, p.y - cell.y / 2});
    return normalize(Vec3<double, Ground>{-rise_x / cell.x, -rise_y / cell.y, 1});
}

}  // namespace

MeshBase find_base(const Scene& scene, const Image& reference) {
    constexpr std::size_t most_pixels = 600;
    std::set<float> objects;
    for (const int mesh : kernel_meshes(scene)) objects.insert(static_cast<float>(scene.meshes[mesh].object));
    const Channel* fade = reference.find("fade");  // Any frame with such a mesh has it.
    const auto is_base = [&](std::size_t i) {
        return objects.contains(reference.channels[0].values[i]) && fade->values[i] > 0.5;
    };
    std::size_t count = 0;
    for (std::size_t i = 0; i < reference.pixels(); ++i) count += is_base(i) ? 1 : 0;
    const std::size_t stride = count / most_pixels + 1;

    MeshBase base;
    const auto sun = to_ground(scene.space, scene.light.direction);
    const auto width = static_cast<std::size_t>(reference.width);
    for (std::size_t i = 0, seen = 0; i < reference.pixels(); ++i) {
        if (!is_base(i) || seen++ % stride != 0) continue;
        base.pixels.push_back({static_cast<int>(i % width), static_cast<int>(i / width)});
        const Vec3d position = vector_at(reference, first_channel("position"), i);
        const auto facet = facet_under(scene.terrain.ground, to_ground(scene.space, position));
        base.slope_degrees += degrees_between(facet, {0, 0, 1});
        base.sun_degrees += 90 - degrees_between(facet, sun);
    }
    const double taken = max(static_cast<double>(base.pixels.size()), 1.0);
    base.slope_degrees /= taken;
    base.sun_degrees /= taken;
    return base;
}

std::optional<Darkness> darkness_of_capture(const HypothesisTester& tester, const Scene& scene,
                                            const Hypothesis& cause, const MeshBase& base) {
    if (base.pixels.empty()) return std::nullopt;
    Image actual = tester.expected(cause, base.pixels, {"occlusion:0"});
    for (std::size_t channel = first_channel("albedo"); channel < built_in_channels.size(); ++channel) {
        for (std::size_t i = 0; tester.has(channel) && i < base.pixels.size(); ++i) {
            actual.channels[channel].values[i] = static_cast<float>(
                tester.captured_value(cause.mistakes(tester.layer_of(channel)), channel, base.pixels[i]));
        }
    }
    std::optional<double> seen;
    for (std::size_t i = 0; tester.has(first_channel("lit")) && i < base.pixels.size(); ++i) {
        seen = seen.value_or(0) + relative_luminance(vector_at<Colour>(actual, first_channel("lit"), i));
    }
    const Image usual = tester.expected({.scene = scene}, base.pixels, {"occlusion:0"});
    std::optional<Darkness> darkness = split_darkness(scene, lit_points(usual), lit_points(actual), seen);
    if (darkness) darkness->against = "the reference";
    return darkness;
}

std::optional<Darkness> darkness_of_blend(const HypothesisTester& tester, const Scene& scene,
                                          const MeshBase& base) {
    if (base.pixels.empty()) return std::nullopt;
    Hypothesis plain{.scene = scene};
    for (Mesh& mesh : plain.scene.meshes) mesh.blend.enabled = mesh.occlusion = false;
    std::optional<Darkness> darkness = split_darkness(
        scene, lit_points(tester.expected(plain, base.pixels, {"occlusion:0"})),
        lit_points(tester.expected({.scene = scene}, base.pixels, {"occlusion:0"})), std::nullopt);
    if (darkness) darkness->against = "the same meshes with the blend off";
    return darkness;
}

double undrawn_share(const HypothesisTester& tester, const Scene& scene, const MeshBase& base) {
    if (base.pixels.empty()) return 0;
    const Image frame = tester.expected({.scene = scene}, base.pixels, {"ground_colour:0"});
    double undrawn = 0;
    for (std::size_t i = 0; i < base.pixels.size(); ++i) {
        undrawn += length(vector_at(frame, tester.channel_count(), i)) == 0 ? 1 : 0;
    }
    return undrawn / static_cast<double>(base.pixels.size());
}

}  // namespace gt
