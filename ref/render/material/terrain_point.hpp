#pragma once

#include "core/math/probe.hpp"
#include "render/interpolator.hpp"
#include "render/materials.hpp"
#include "render/shade/biplanar.hpp"
#include "render/shade/normals.hpp"

namespace gt {

template <class Real>
Vec3<Real, Map> to_map(const Vec3<Real, Ground>& v) {
    return {v.x, v.z, v.y};
}

template <class Real>
Vec3<Real, Ground> from_map(const Vec3<Real, Map>& v) {
    return {v.x, v.z, v.y};
}

inline constexpr int top_projection = 1;

/// Where a terrain material is evaluated.
template <class Real>
struct TerrainPoint {
    Varying<Vec3<Real, Map>> position;
    Vec2<PointOf<Real>> place_in_quad;
    Footprint<Real> top;                // The ground axes, in world units.
    PerLayer<Real>* weights = nullptr;  // Where the final weights of the layers go, if they are wanted.

    TerrainPoint(const Varying<Vec3<Real, Ground>>& ground, const Vec2<PointOf<Real>>& place,
                 const Tolerances& device)
        : position{to_map(ground.value), to_map(ground.ddx), to_map(ground.ddy)},
          place_in_quad(place),
          top(footprint(top_projection, device)) {}

    Footprint<Real> footprint(int axis, const Tolerances& device) const {
        return {project(position.value, axis),
                {project(position.ddx, axis), project(position.ddy, axis)},
                device};
    }

    /// From this pixel to one of its quad's four, counted row by row.
    Vec2<Real> step_to(int corner) const {
        return {(corner % 2 * 1.0) - place_in_quad.x, (corner < 2 ? 0.0 : 1.0) - place_in_quad.y};
    }
};

template <class Real>
struct TerrainSurface {
    Surface<Real, Ground> surface;
    Vec3<Real, Tangent> tangent_normal;
};

/// Reports a value for all eight layers, with 0 for those that the scene lacks.
void probe_layers(const auto& probe, std::string_view name, const auto& values) {
    if constexpr (std::same_as<decltype(probe), const Probe&>) {
        std::array<double, max_layers> all{};
        std::ranges::copy(values, all.begin());
        probe(name, all);
    }
}

/// Whether a material has to read the layers that weigh nothing too, and give its weights.
template <class Real>
bool wants_weights(const TerrainPoint<Real>& point, const auto& probe) {
    return point.weights != nullptr || probe.active();
}

template <class Real>
void give_weights(const TerrainPoint<Real>& point, const PerLayer<Real>& weights, const auto& probe) {
    if (point.weights != nullptr) *point.weights = weights;
    probe_layers(probe, "weight", weights);
}

inline constexpr std::array<std::string_view, max_layers> stratum_names{
    "Lower", "Stratum0", "Stratum1", "Stratum2", "Stratum3", "Stratum4", "Stratum5", "Stratum6"};

}  // namespace gt
