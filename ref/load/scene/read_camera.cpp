#include "load/scene/read_camera.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "load/mesh/placement.hpp"

namespace gt {
namespace {

void read_frame_size(const Setting& size, Camera& camera) {
    if (size.numbers(2, 2).empty()) return;
    const std::vector<Setting> sides = size.entries();
    camera.width = sides[0].whole(1, 1, limits::image_side);
    camera.height = sides[1].whole(1, 1, limits::image_side);
    if (std::int64_t{camera.width} * camera.height > limits::frame_pixels) {
        size.refuse(fmt::format("at most {} pixels", limits::frame_pixels));
    }
}

void place_camera(Camera& camera, Space space, GroundVector position, const Orientation& orientation) {
    camera.position = to_world(space, position);
    camera.forward = to_world(space, orientation.forward);
    camera.right = to_world(space, orientation.right);
    camera.up = to_world(space, orientation.up);
}

double highest_point(const Scene& scene) {
    double top = std::ranges::max(scene.terrain.ground.heights);
    for (const Mesh& mesh : scene.meshes) {
        for (const MeshVertex& vertex : mesh.geometry->vertices) {
            top = max(top, to_ground(scene.space, vertex.position).z);
        }
    }
    return top;
}

void place_top_down(const Scene& scene, Camera& camera) {
    const Vec2d extent = scene.terrain.ground.extent;
    const double clearance = 10 * camera.near_plane;
    camera.orthographic = true;
    camera.half_extent = {extent.x / 2, extent.y / 2};
    place_camera(camera, scene.space, {extent.x / 2, extent.y / 2, highest_point(scene) + clearance},
                 looking_along({0, 0, -1}));
}

void read_lens(const Setting& settings, Camera& camera) {
    const double fov = settings["fov_horizontal"].number(60, 0.01, 179);
    camera.orthographic = static_cast<bool>(settings["orthographic_width"]);
    const double half_width = camera.orthographic ? settings["orthographic_width"].positive(1) / 2
                                                  : sin_degrees(fov / 2) / cos_degrees(fov / 2);
    camera.half_extent = {half_width, half_width * camera.height / camera.width};
}

void read_pose(const Setting& settings, const Scene& scene, Camera& camera) {
    const Setting look_at = settings["look_at"];
    const Setting rotation = settings["rotation"];
    if (look_at && rotation && look_at.overridden() == rotation.overridden()) {
        rotation.fail("is given as well as camera.look_at; keep one of them");
    }
    const bool turned = rotation && !look_at.overridden();

    // With nothing given, look north and 40 degrees down at the middle, from far enough to see most of it.
    const Heightfield& ground = scene.terrain.ground;
    const Vec2d middle{ground.extent.x / 2, ground.extent.y / 2};
    const Vec3d usual_target =
        to_world(scene.space, GroundVector{middle.x, middle.y, ground.height_at(middle)});
    const GroundVector target = to_ground(scene.space, look_at.triple(usual_target));
    Orientation orientation =
        turned ? read_rotation(rotation) : looking_along({0, -cos_degrees(40), -sin_degrees(40)});
    const double distance =
        max(1.2 * max(ground.extent.x, ground.extent.y), 2 * (highest_point(scene) - target.z));
    GroundVector position = target - orientation.forward * distance;

    if (const Setting given = settings["position"]) {
        position = to_ground(scene.space, given.triple({}));
        if (!turned) {
            if (length(target - position) < 1e-9)
                given.refuse("apart from the point that the camera looks at");
            orientation = looking_along(target - position);
        }
    }
    place_camera(camera, scene.space, position, orientation);
}

}  // namespace

Camera read_camera(const Setting& settings, const Scene& scene) {
    settings.allow({"size", "position", "look_at", "rotation", "fov_horizontal", "orthographic_width",
                    "top_down", "near", "pixel_centre"});
    Camera camera;
    const Vec2d extent = scene.terrain.ground.extent;
    const double longer = max(extent.x, extent.y);
    const bool top_down = settings["top_down"].flag(false);
    if (top_down) {
        camera.width = std::max(static_cast<int>(512 * extent.x / longer), 1);
        camera.height = std::max(static_cast<int>(512 * extent.y / longer), 1);
    }
    read_frame_size(settings["size"], camera);
    camera.near_plane = settings["near"].positive(min(0.1 * units_per_metre(scene.space), longer / 100));
    camera.d3d9_pixel_centre = settings["pixel_centre"].choice({"standard", "d3d9"}, false);
    read_lens(settings, camera);
    if (top_down) {
        place_top_down(scene, camera);
    } else {
        read_pose(settings, scene, camera);
    }
    return camera;
}

}  // namespace gt
