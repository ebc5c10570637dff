#include "render/raster/cuts.hpp"

#include <algorithm>

#include "core/math/few.hpp"

namespace gt {
namespace {

/// In pixels. It is about twice what snapping adds to every triangle.
constexpr double most_shared_drift = 0.01;

/// Each side of the frame adds at most one corner, and rounding another.
using Outline = Few<Vec2d, 11>;

double turn(const Vec2d& a, const Vec2d& b) { return a.x * b.y - a.y * b.x; }
double span(const Vec2d& a) { return abs(a.x) + abs(a.y); }

/// The area and a slope's dividend are each off by a rounding of two such products, and that share of the
/// triangle's length is the drift.
double drift_in(const Cut& cut) {
    const auto& [a, b, c] = cut.corners;
    const double width = max(max(a.x, b.x), c.x) - min(min(a.x, b.x), c.x);
    const double height = max(max(a.y, b.y), c.y) - min(min(a.y, b.y), c.y);
    return 4 * float_unit * width * height * max(width, height) / max(turn(b - a, c - a), 1e-9);
}

/// What is left where `inside(point)` is not negative. Corners that any device would snap together are one.
template <class Inside>
Outline clipped(const Outline& outline, const Inside& inside) {
    Outline kept;
    const auto keep = [&](const Vec2d& point) {
        const bool is_new =
            std::ranges::none_of(kept, [&](const Vec2d& other) { return span(other - point) < 1e-4; });
        if (is_new && kept.size() < Outline::capacity) kept.push_back(point);
    };
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vec2d& from = outline[i];
        const Vec2d& to = outline[(i + 1) % outline.size()];
        if (inside(from) >= 0) keep(from);
        if (inside(from) * inside(to) >= 0) continue;
        const double share = inside(from) / (inside(from) - inside(to));
        keep({mix(from.x, to.x, share), mix(from.y, to.y, share)});
    }
    return kept;
}

}  // namespace

bool Cut::holds(const Vec2d& point, double margin) const {
    for (std::size_t k = 0; k < 3; ++k) {
        const Vec2d side = corners[(k + 1) % 3] - corners[k];
        if (turn(side, point - corners[k]) < -margin * span(side)) return false;
    }
    return true;
}

double drift_of(const ScreenTriangle& triangle, const Projection& projection, std::vector<Cut>* thin) {
    const Vec2d size{1.0 * projection.camera().width, 1.0 * projection.camera().height};
    Outline outline;
    for (const ScreenVertex& v : triangle.vertices)
        outline.push_back({v.x / double{subpixels}, v.y / double{subpixels}});
    if (std::ranges::all_of(
            outline, [&](const Vec2d& v) { return v.x >= 0 && v.y >= 0 && v.x <= size.x && v.y <= size.y; }))
        return drift_in({{outline[0], outline[1], outline[2]}});

    outline = clipped(outline, [](const Vec2d& v) { return v.x; });
    outline = clipped(outline, [](const Vec2d& v) { return v.y; });
    outline = clipped(outline, [&](const Vec2d& v) { return size.x - v.x; });
    outline = clipped(outline, [&](const Vec2d& v) { return size.y - v.y; });
    double drift = 0;
    for (std::size_t a = 0; a < outline.size(); ++a) {
        for (std::size_t b = a + 1; b < outline.size(); ++b) {
            for (std::size_t c = b + 1; c < outline.size(); ++c) {
                const Cut cut{{outline[a], outline[b], outline[c]}};
                const double own = drift_in(cut);
                if (own <= most_shared_drift) drift = max(drift, own);
                if (own > most_shared_drift && thin != nullptr) thin->push_back(cut);
            }
        }
    }
    return drift;
}

}  // namespace gt
