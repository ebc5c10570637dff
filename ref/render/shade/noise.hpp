#pragma once

#include "core/math/interval.hpp"
#include "core/math/pcg3d.hpp"

/// Our 3D gradient noise, in [-1, 1]. See docs/rvt-blend.md.
namespace gt {

/// The gradients at the eight corners of a lattice cell. `wrap` is ANDed onto lattice indices.
inline std::array<Vec3d, 8> cell_gradients(const Vec3d& cell, std::uint32_t wrap) {
    const auto index = [](double x) {
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(clamp(x, -1e18, 1e18)));
    };
    const auto component = [](std::uint32_t hash) { return (hash >> 16U) * (1 / 32767.5) - 1; };
    std::array<Vec3d, 8> gradients;
    for (std::uint32_t k = 0; k < 8; ++k) {
        const auto hash = pcg3d({(index(cell.x) + k % 2) & wrap, (index(cell.y) + k / 2 % 2) & wrap,
                                 (index(cell.z) + k / 4) & wrap});
        gradients[k] = {component(hash[0]), component(hash[1]), component(hash[2])};
    }
    return gradients;
}

/// The same for each lane. Neighbouring pixels nearly always share a cell, and then one set of hashes.
template <class P>
std::array<Vec3<P>, 8> lane_gradients(const Vec3<P>& cell, std::uint32_t wrap) {
    const Vec3<Lanes<P>> cells{split(cell.x), split(cell.y), split(cell.z)};
    std::array<Vec3<P>, 8> result;
    for (std::size_t i = 0; i < lane_count<P>; ++i) {
        const Vec3d here{cells.x[i], cells.y[i], cells.z[i]};
        if (i > 0 && here.x == cells.x[i - 1] && here.y == cells.y[i - 1] && here.z == cells.z[i - 1])
            continue;
        const auto elsewhere = abs(cell.x - here.x) + abs(cell.y - here.y) + abs(cell.z - here.z) > 0.0;
        const std::array<Vec3d, 8> gradients = cell_gradients(here, wrap);
        for (std::size_t k = 0; k < 8; ++k)
            result[k] = select(elsewhere, result[k], broadcast<P>(gradients[k]));
    }
    return result;
}

template <class P>
P gradient_noise(const Vec3<P>& p, std::uint32_t wrap = ~0U) {
    const Vec3<P> cell{floor(p.x), floor(p.y), floor(p.z)};
    const Vec3<P> f = p - cell;
    const std::array<Vec3<P>, 8> gradients = lane_gradients(cell, wrap);
    const auto corner = [&](int i, int j, int k) {
        return dot(gradients[i + 2 * j + 4 * k], f - broadcast<P>(Vec3d{1.0 * i, 1.0 * j, 1.0 * k}));
    };
    const Vec3<P> t = each(f, [](const P& x) { return x * x * x * (x * (x * 6.0 - 15.0) + 10.0); });
    const auto face = [&](int k) {
        return mix(mix(corner(0, 0, k), corner(1, 0, k), t.x), mix(corner(0, 1, k), corner(1, 1, k), t.x),
                   t.y);
    };
    return clamp(mix(face(0), face(1), t.z), -1, 1);
}

/// Along an axis the noise changes no faster than 1 + 1.875 * 3: a gradient's component, plus the quintic's
/// steepest slope times the most that two opposite faces of a cell can differ.
template <class P>
Interval<P> gradient_noise(const Vec3<Interval<P>>& p, std::uint32_t wrap = ~0U) {
    const P reach = 0.5 * ((p.x.hi - p.x.lo) + (p.y.hi - p.y.lo) + (p.z.hi - p.z.lo));
    const Interval<P> centre = gradient_noise(Vec3<P>{middle(p.x), middle(p.y), middle(p.z)}, wrap);
    return clamp(give_or_take(centre, 6.625 * reach + 64 * float_unit), -1, 1);
}

}  // namespace gt
