#include "render/render.hpp"
#include "render/shade_batch.hpp"

namespace gt {

const Kernels& kernels_scalar() {
    static constexpr Kernels kernels{
        "scalar",
        [](const ShadeJob<double>& job, Shaded& out) { shade_batch<double>(job, out, Probe(job.recorder)); },
        shade_unprobed<Interval<double>>};
    return kernels;
}

Rgb<double> light_point(const Scene& scene, const LitPoint& point) {
    const Exposure<double> exposure{.view = towards_camera(scene.camera, point.position),
                                    .occlusion = point.occlusion};
    const Rgb<double> lit = light_surface<double>(
        scene, sun_of(scene.light), {point.albedo, point.normal, point.roughness}, exposure, Probe());
    return apply_fog(scene.light, lit, dot(point.position - scene.camera.position, scene.camera.forward),
                     Probe());
}

}  // namespace gt
