#pragma once

#include "core/math/vec.hpp"

namespace gt {

/// What a material makes of a point, before light.
template <class Real, class Space>
struct Surface {
    Rgb<Real> colour;
    Vec3<Real, Space> normal;
    Real roughness{};
};

template <class Real, class Space>
Surface<Real, Space> mix(const Surface<Real, Space>& a, const Surface<Real, Space>& b, const Real& t) {
    return {mix(a.colour, b.colour, t), mix(a.normal, b.normal, t), mix(a.roughness, b.roughness, t)};
}

template <class Condition, class Real, class Space>
Surface<Real, Space> select(const Condition& c, const Surface<Real, Space>& a,
                            const Surface<Real, Space>& b) {
    return {select(c, a.colour, b.colour), select(c, a.normal, b.normal),
            select(c, a.roughness, b.roughness)};
}

}  // namespace gt
