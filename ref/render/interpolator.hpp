#pragma once

#include <span>

#include "core/math/interval.hpp"
#include "render/attributes.hpp"
#include "render/raster/cover.hpp"

namespace gt {

/// A value with its differences across the pixel's quad.
template <class Value>
struct Varying {
    Value value, ddx, ddy;
};

/// How a device's interpolation may differ at a pixel.
template <class P>
struct PixelError {
    P reach;          // It sees what ours would at most this many pixels away, on each axis.
    Vec2<P> stretch;  // The relative error of a step of one pixel.
    P relative;       // Float32's, as a share of an attribute's size.
};

/// Perspective-correct attributes for one fragment in each lane. Derivatives are differences on the
/// fragment's own triangle, continued past its edges (D3D11.3 16.2).
template <class Real>
class Interpolator {
public:
    using P = PointOf<Real>;

    /// Spare lanes repeat the last fragment. Only fields before `end` can be read.
    Interpolator(std::span<const Fragment> fragments, std::span<const Attributes> attributes, std::size_t end,
                 double float_ulps) {
        const Vec2<P> pixel = load(fragments, attributes, end);
        const Vec2<P> at{pixel.x + 0.5 - fields_[field::origin], pixel.y + 0.5 - fields_[field::origin + 1]};
        in_quad_ = {pixel.x - 2.0 * floor(0.5 * pixel.x), pixel.y - 2.0 * floor(0.5 * pixel.y)};
        here_ = weights(at.x, at.y);

        const Vec2<P> corner = at - in_quad_;
        const Vec2<P> first = weights(corner.x, corner.y);
        const Vec2<P> right = weights(corner.x + 1.0, corner.y);
        const Vec2<P> below = weights(corner.x, corner.y + 1.0);
        across_[0] = right - first;
        down_[0] = below - first;
        if constexpr (is_interval<Real>) {
            const Vec2<P> last = weights(corner.x + 1.0, corner.y + 1.0);
            across_[1] = last - below;
            down_[1] = last - right;
            find_errors(pixel, at, float_ulps);
        }
    }

    /// 0 or 1 on each axis.
    const Vec2<P>& place_in_quad() const { return in_quad_; }

    PixelError<P> error() const { return {reach_, stretch_, relative_error_}; }

    Real value(std::size_t at) const {
        const P centre = fields_[at] + step(at, here_);
        if constexpr (is_interval<Real>) {
            return give_or_take(Real(centre), slope(at) * reach_ + rounding(at));
        } else {
            return centre;
        }
    }

    Varying<Real> varying(std::size_t at) const {
        if constexpr (is_interval<Real>) {
            // Coarse or fine, on a triangle stretched by its vertices' errors, between two rounded values.
            const auto either = [&](const std::array<Vec2<P>, 2>& steps, const P& stretch) {
                return give_or_take(hull(Real(step(at, steps[0])), Real(step(at, steps[1]))),
                                    slope(at) * stretch + rounding(at));
            };
            return {value(at), either(across_, stretch_.x), either(down_, stretch_.y)};
        } else {
            return {value(at), step(at, across_[0]), step(at, down_[0])};
        }
    }

    template <class Space>
    Vec3<Real, Space> vector(std::size_t at) const {
        return {value(at), value(at + 3), value(at + 6)};
    }

    Varying<Vec3<Real, Ground>> position() const {
        const Varying<Real> x = varying(field::position);
        const Varying<Real> y = varying(field::position + 3);
        const Varying<Real> z = varying(field::position + 6);
        return {{x.value, y.value, z.value}, {x.ddx, y.ddx, z.ddx}, {x.ddy, y.ddy, z.ddy}};
    }

private:
    Vec2<P> load(std::span<const Fragment> fragments, std::span<const Attributes> attributes,
                 std::size_t end) {
        const auto for_each_field = [end](const auto& visit) {
            for (std::size_t f = 0; f < end; ++f) visit(f);
            for (std::size_t f = field::reach; is_interval<Real> && f < field::count; ++f) visit(f);
        };
        Lanes<P> x;
        Lanes<P> y;
        Lanes<P> lane;
        for (std::size_t i = 0; i < lane_count<P>; ++i) {
            const Fragment& fragment = fragments[std::min(i, fragments.size() - 1)];
            x[i] = fragment.x;
            y[i] = fragment.y;
            lane[i] = static_cast<double>(i);
        }
        for_each_field(
            [&, &first = attributes[fragments[0].triangle]](std::size_t f) { fields_[f] = first[f]; });
        // Neighbouring pixels mostly share a triangle, so this is cheaper than a gather for each field.
        for (std::size_t i = 1; i < std::min(lane_count<P>, fragments.size()); ++i) {
            if (fragments[i].triangle == fragments[i - 1].triangle) continue;
            const auto before = join<P>(lane) < static_cast<double>(i);
            for_each_field([&, &next = attributes[fragments[i].triangle]](std::size_t f) {
                fields_[f] = select(before, fields_[f], P(next[f]));
            });
        }
        return {join<P>(x), join<P>(y)};
    }

    P plane(std::size_t at, const P& x, const P& y) const {
        return fields_[at] + fields_[at + 1] * x + fields_[at + 2] * y;
    }

    /// Of the second and third corners.
    Vec2<P> weights(const P& x, const P& y) const {
        const P w = 1.0 / plane(field::q, x, y);
        return {plane(field::u, x, y) * w, plane(field::v, x, y) * w};
    }

    P step(std::size_t at, const Vec2<P>& weights) const {
        return fields_[at + 1] * weights.x + fields_[at + 2] * weights.y;
    }

    /// The most that an attribute changes when the pixel moves by 1 on both axes.
    P slope(std::size_t at) const { return abs(step(at, tangent_x_)) + abs(step(at, tangent_y_)); }

    /// Float32's error. Positions are taken to be interpolated relative to the camera.
    P rounding(std::size_t at) const {
        if (at < field::normal)
            return fields_[field::error] +
                   relative_error_ * abs(fields_[field::depth] + step(field::depth, here_));
        return relative_error_ * (abs(fields_[at]) + abs(fields_[at + 1]) + abs(fields_[at + 2]));
    }

    void find_errors(const Vec2<P>& pixel, const Vec2<P>& at, double float_ulps) {
        const P q = plane(field::q, at.x, at.y);
        const P w = 1.0 / q;
        const auto tangent = [&](std::size_t axis) {
            const P& dq = fields_[field::q + axis];
            return Vec2<P>{(fields_[field::u + axis] - here_.x * dq) * w,
                           (fields_[field::v + axis] - here_.y * dq) * w};
        };
        tangent_x_ = tangent(1);
        tangent_y_ = tangent(2);

        // With r the relative change of 1 / w over a pixel, slopes within the quad are at most (1 - r)^-3
        // times ours.
        const Vec2<P> change{abs(fields_[field::q + 1]) * w, abs(fields_[field::q + 2]) * w};
        const P r = change.x + change.y;
        const P growth = 1.0 / (square(1.0 - r) * (1.0 - r));
        const P reach = fields_[field::reach] + fields_[field::reach_per_q] * q;
        reach_ = reach * (1.0 + 4.0 * r * reach);
        stretch_ = {growth * (fields_[field::stretch] + 3.0 * r * reach),
                    growth * (fields_[field::stretch + 1] + 3.0 * r * reach)};
        // A rasterizer may evaluate its planes from the frame's corner, and lose that much to cancellation.
        relative_error_ = float_ulps * float_unit * (1.0 + pixel.x * change.x + pixel.y * change.y);
    }

    std::array<P, field::count> fields_;
    Vec2<P> in_quad_, here_;
    std::array<Vec2<P>, is_interval<Real> ? 2 : 1> across_,
        down_;  // For each row and each column of the quad.
    Vec2<P> tangent_x_, tangent_y_, stretch_;
    P reach_{}, relative_error_{};
};

}  // namespace gt
