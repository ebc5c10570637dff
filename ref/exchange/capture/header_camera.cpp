#include "exchange/capture/header_camera.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/error.hpp"
#include "core/math/angle.hpp"
#include "exchange/capture/capture.hpp"
#include "load/mesh/placement.hpp"
#include "scene/scene.hpp"

namespace gt {
namespace {

/// The keys are those seen in public scripts: unreal/camera/curPos/x, and so on. Some have the pass's name
/// before the last words, as in unreal/camera/FinalImage/fov. Movie Render Graph has
/// unreal/layerData/rgba/fov.
std::optional<double> camera_number(const Sources& sources, const std::string& ending) {
    for (const auto& [key, text] : sources.attributes) {
        const bool camera = key.starts_with("unreal/camera/") || key.starts_with("unreal/layerData/");
        if (!camera || !key.ends_with("/" + ending)) continue;
        double value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc{} || end != text.data() + text.size() || !(abs(value) <= limits::coordinate)) {
            throw InputError(fmt::format("{}: the header's {} is \"{}\"; it must be a number",
                                         sources.list[0].file, key, text));
        }
        return value;
    }
    return std::nullopt;
}

/// The tangent of half the horizontal field of view.
std::optional<double> half_view(const Sources& sources) {
    if (const auto fov = camera_number(sources, "fov"); fov > 0.0 && fov < 180.0)
        return sin_degrees(*fov / 2) / cos_degrees(*fov / 2);
    const auto sensor = camera_number(sources, "sensorWidth");
    const auto focal_length = camera_number(sources, "focalLength");
    if (sensor > 0.0 && focal_length > 0.0) return *sensor / (2 * *focal_length);
    return std::nullopt;
}

}  // namespace

std::optional<Camera> header_camera(const Sources& sources, std::vector<std::string>& assumptions) {
    constexpr std::array<const char*, 6> keys{"curPos/x",     "curPos/y",   "curPos/z",
                                              "curRot/pitch", "curRot/yaw", "curRot/roll"};
    std::vector<double> pose;
    std::string missing;
    for (const char* key : keys) {
        if (const auto value = camera_number(sources, key)) {
            pose.push_back(*value);
        } else {
            missing = key;
        }
    }
    const std::optional<double> tangent = half_view(sources);
    const auto from_unreal = [](const auto& entry) { return entry.first.starts_with("unreal/"); };
    if (pose.empty() && std::ranges::none_of(sources.attributes, from_unreal)) return std::nullopt;
    if (!missing.empty() || !tangent) {
        assumptions.push_back(
            fmt::format("the header's camera is not used: it has no {}", missing.empty() ? "fov" : missing));
        return std::nullopt;
    }
    const Orientation turned = rotated(pose[3], pose[4], pose[5]);
    assumptions.push_back(
        fmt::format("the header's camera is at ({:g}, {:g}, {:g}), pitch {:g}, yaw {:g}, roll {:g}, with "
                    "{:g} degrees across (assumed: a pinhole, no jitter)",
                    pose[0], pose[1], pose[2], pose[3], pose[4], pose[5], 2 * atan2_degrees(*tangent, 1)));
    return Camera{.width = sources.width,
                  .height = sources.height,
                  .position = {pose[0], pose[1], pose[2]},
                  .right = to_world(Space::unreal, turned.right),
                  .up = to_world(Space::unreal, turned.up),
                  .forward = to_world(Space::unreal, turned.forward),
                  .half_extent = {*tangent, *tangent * sources.height / sources.width},
                  .near_plane = 10};
}

void adopt_capture_camera(Scene& scene, Capture& capture) {
    if (!capture.camera) return;
    if (scene.space != Space::unreal) {
        capture.assumptions.emplace_back("the scene keeps its own camera, since it is not in Unreal's space");
        return;
    }
    Camera camera = *capture.camera;
    camera.near_plane = scene.camera.near_plane;
    const double moved = length(camera.position - scene.camera.position);
    const double turned = degrees_between(camera.forward, scene.camera.forward);
    capture.assumptions.push_back(fmt::format(
        "the scene is drawn at {} x {} with the header's camera, {:.2f} cm and {:.3f} degrees from its own",
        camera.width, camera.height, moved, turned));
    scene.camera = camera;
}

}  // namespace gt
