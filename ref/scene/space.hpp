#pragma once

#include "core/math/vec.hpp"

namespace gt {

enum class Space {
    faf,    // y up, right-handed, ground axes (x, z).
    unreal  // z up, left-handed, centimetres, ground axes (x, y).
};

template <class Real>
Vec3<Real, Ground> to_ground(Space space, const Vec3<Real>& v) {
    return space == Space::faf ? Vec3<Real, Ground>{v.x, v.z, v.y} : Vec3<Real, Ground>{v.x, v.y, v.z};
}

template <class Real>
Vec3<Real> to_world(Space space, const Vec3<Real, Ground>& v) {
    return space == Space::faf ? Vec3<Real>{v.x, v.z, v.y} : Vec3<Real>{v.x, v.y, v.z};
}

}  // namespace gt
