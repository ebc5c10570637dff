#include "load/scene/read_light.hpp"

#include <fmt/core.h>

namespace gt {
namespace {

void read_fog(const Setting& settings, Light& light) {
    settings.allow({"enabled", "color", "start", "end"});
    if (!settings["enabled"].flag(settings || light.fog)) {
        light.fog.reset();
        return;
    }
    if (!light.fog) {
        settings["end"].required("the depth at which fog hides everything");
        light.fog = Fog{.colour = light.sky};
    }
    Fog& fog = *light.fog;
    fog.colour = settings["color"].colour(fog.colour);
    fog.start = settings["start"].number(fog.start);
    fog.end = settings["end"].number(fog.end);
    if (fog.end <= fog.start) settings["end"].refuse(fmt::format("above fog.start, {}", fog.start));
}

}  // namespace

Light default_light(Space space, Family family) {
    // Default Lit divides diffuse light by pi, and the game's model does not.
    return {.direction = to_world(space, Vec3<double, Ground>{0.36, 0.48, 0.8}),
            .intensity = family == Family::landscape ? 3.0 : 1.0};
}

void read_light(const Setting& root, Light& light) {
    const Setting sun = root["sun"];
    sun.allow({"direction", "color", "intensity", "ambient", "shadow_fill"});
    if (const Setting direction = sun["direction"]) {
        const Vec3d towards = direction.triple({});
        if (length(towards) < 1e-100) direction.refuse("a direction towards the sun, not zero");
        light.direction = normalize(towards);
    }
    light.colour = sun["color"].colour(light.colour);
    light.intensity = sun["intensity"].number(light.intensity, 0);
    light.ambient = sun["ambient"].colour(light.ambient);
    light.shadow_fill = sun["shadow_fill"].colour(light.shadow_fill);

    root["sky"].allow({"color"});
    light.sky = root["sky"]["color"].colour(light.sky);
    read_fog(root["fog"], light);
}

}  // namespace gt
