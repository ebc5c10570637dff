#pragma once

#include "core/math/functions.hpp"

namespace gt {

/// Coordinate spaces. Mixing two is a compile error; `relabel` does it on purpose.
struct World;    // The scene's own axes.
struct Ground;   // x and y along the two ground axes, z up, whatever the scene's axes are.
struct Map;      // As in Forged Alliance: x and z along the two ground axes, y up.
struct Tangent;  // x along +u, y along +v (down the image), z out of the surface.
struct Colour;

template <class Real>
struct Vec2 {
    Real x{}, y{};

    friend Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
    friend Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
};

template <class Real, class Space = World>
struct Vec3 {
    Real x{}, y{}, z{};

    Real& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    const Real& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    friend Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend Vec3 operator*(const Vec3& a, const Real& k) { return {a.x * k, a.y * k, a.z * k}; }
    friend Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
};

using Vec2d = Vec2<double>;
using Vec3d = Vec3<double>;

template <class Real>
using Rgb = Vec3<Real, Colour>;

template <class To, class Real, class From>
Vec3<Real, To> relabel(const Vec3<Real, From>& v) {
    return {v.x, v.y, v.z};
}

/// A uniform value as the kernel's number type.
template <class Real, class Space>
Vec3<Real, Space> broadcast(const Vec3<double, Space>& v) {
    return {Real(v.x), Real(v.y), Real(v.z)};
}

template <class Real, class Other, class Space>
Real dot(const Vec3<Real, Space>& a, const Vec3<Other, Space>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Real, class Space>
Vec3<Real, Space> cross(const Vec3<Real, Space>& a, const Vec3<Real, Space>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class Real, class Space>
Real length(const Vec3<Real, Space>& v) {
    return sqrt(square(v.x) + square(v.y) + square(v.z));
}

/// The zero vector stays zero.
template <class Real, class Space>
Vec3<Real, Space> normalize(const Vec3<Real, Space>& v) {
    return v * (1.0 / max(Real(1e-150), length(v)));
}

template <class Real, class Space>
Vec3<Real, Space> mix(const Vec3<Real, Space>& a, const Vec3<Real, Space>& b, const Real& t) {
    return {mix(a.x, b.x, t), mix(a.y, b.y, t), mix(a.z, b.z, t)};
}

template <class Condition, class Real, class Space>
Vec3<Real, Space> select(const Condition& c, const Vec3<Real, Space>& a, const Vec3<Real, Space>& b) {
    return {select(c, a.x, b.x), select(c, a.y, b.y), select(c, a.z, b.z)};
}

/// Applies a function to each component.
template <class Real, class Space, class Function>
auto each(const Vec3<Real, Space>& v, Function f) {
    return Vec3<decltype(f(v.x)), Space>{f(v.x), f(v.y), f(v.z)};
}

}  // namespace gt
