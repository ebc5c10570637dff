#include <algorithm>

#include "explain/diagnose/gbuffer.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

constexpr int unclaimed = -1;

/// Neighbours on one surface with no crease between them.
bool run_together(const GBufferPoint& a, const GBufferPoint& b) {
    const GroundVec step = b.position - a.position;
    return dot(a.facet, b.facet) > cos_crease && abs(dot(step, a.facet)) < 0.5 * a.size;
}

bool could_be_ground(const GBufferPoint& point) {
    constexpr double cos_steepest = 0.57;  // 55 degrees.
    return point.facet.z > cos_steepest && !point.blend_shows;
}

/// The mean facet of the ground round each place, over a good part of the frame.
class LieOfTheLand {
public:
    explicit LieOfTheLand(const GBuffer& gbuffer)
        : cell_(std::max(gbuffer.width, gbuffer.height) / cells + 1) {
        for (int y = 0; y < gbuffer.height; ++y) {
            for (int x = 0; x < gbuffer.width; ++x) {
                const GBufferPoint& point = gbuffer.points[gbuffer.index(x, y)];
                if (point.object == terrain_object) sums_[index({x, y})] = sums_[index({x, y})] + point.facet;
            }
        }
        const auto own = sums_;
        for (int i = 0; i < cells * cells; ++i) {
            GroundVec sum;
            for (int j = 0; j < cells * cells; ++j) {
                const double cells_apart_squared =
                    square(i / cells - j / cells) + square(i % cells - j % cells);
                sum = sum + own[static_cast<std::size_t>(j)] * (1 / square(4 + cells_apart_squared));
            }
            sums_[static_cast<std::size_t>(i)] = normalize(sum);
        }
    }

    const GroundVec& at(Pixel p) const { return sums_[index(p)]; }

private:
    static constexpr int cells = 8;
    std::size_t index(Pixel p) const {
        return static_cast<std::size_t>(p.y / cell_) * cells + static_cast<std::size_t>(p.x / cell_);
    }

    int cell_;
    std::array<GroundVec, std::size_t{cells} * cells> sums_{};
};

/// Adds the unclaimed points that `joins(from, to)` connects with the region, and gives them its object.
template <class Joins>
void grow_region(GBuffer& gbuffer, std::vector<Pixel>& region, Joins joins) {
    const int object = gbuffer.points[gbuffer.index(region[0].x, region[0].y)].object;
    for (std::size_t next = 0; next < region.size(); ++next) {
        const Pixel from = region[next];
        for (const Pixel step : four_neighbours) {
            const Pixel to{from.x + step.x, from.y + step.y};
            const GBufferPoint* point = gbuffer.surface(to.x, to.y);
            if (point == nullptr || point->object != unclaimed || !joins(from, to)) continue;
            gbuffer.points[gbuffer.index(to.x, to.y)].object = object;
            region.push_back(to);
        }
    }
}

template <class Joins>
std::vector<Pixel> claim_region(GBuffer& gbuffer, Pixel seed, int object, Joins joins) {
    std::vector<Pixel> region{seed};
    gbuffer.points[gbuffer.index(seed.x, seed.y)].object = object;
    grow_region(gbuffer, region, joins);
    return region;
}

template <class Visit>
void each_unclaimed(GBuffer& gbuffer, Visit visit) {
    for (int y = 0; y < gbuffer.height; ++y) {
        for (int x = 0; x < gbuffer.width; ++x) {
            if (gbuffer.points[gbuffer.index(x, y)].object == unclaimed) visit(Pixel{x, y});
        }
    }
}

/// Ground grows only through points that run together with all four neighbours, so that it cannot leak
/// onto a mesh through a gap of a pixel or two. Their neighbours join afterwards.
void claim_ground(GBuffer& gbuffer, const LieOfTheLand* lie) {
    for (GBufferPoint& point : gbuffer.points) {
        if (point.object != sky_object) point.object = unclaimed;
    }
    const auto at = [&](Pixel p) -> GBufferPoint& { return gbuffer.points[gbuffer.index(p.x, p.y)]; };
    const auto smooth = [&](Pixel p) {
        return could_be_ground(at(p)) && std::ranges::all_of(four_neighbours, [&](Pixel step) {
                   const GBufferPoint* other = gbuffer.surface(p.x + step.x, p.y + step.y);
                   return other != nullptr && run_together(at(p), *other);
               });
    };
    const auto calm = [&](Pixel p) {
        return (lie == nullptr || dot(lie->at(p), at(p).facet) > cos_crease) && smooth(p);
    };
    // A mesh's apron may fill more of the frame than the ground does, but it is steeper: 45 degrees counts
    // for a sixteenth of level.
    const auto breadth = [&](const std::vector<Pixel>& region) {
        double sum = 0;
        for (const Pixel p : region) sum += square(square(square(at(p).facet.z)));
        return sum;
    };
    std::vector<std::vector<Pixel>> regions;
    double broadest = 0;
    each_unclaimed(gbuffer, [&](Pixel seed) {
        if (!calm(seed)) return;
        regions.push_back(
            claim_region(gbuffer, seed, terrain_object, [&](Pixel, Pixel to) { return calm(to); }));
        broadest = max(broadest, breadth(regions.back()));
    });
    std::erase_if(regions, [&](const std::vector<Pixel>& region) {
        if (breadth(region) >= (lie == nullptr ? broadest : broadest / 4)) return false;
        for (const Pixel p : region) at(p).object = unclaimed;
        return true;
    });
    // Rolling land turns far from its mean lie, but a few degrees at a time.
    constexpr double cos_roll = 0.985;  // 10 degrees.
    const auto rolls_on = [&](Pixel from, Pixel to) {
        return smooth(to) && dot(at(from).facet, at(to).facet) > cos_roll;
    };
    for (std::size_t i = 0; lie != nullptr && i < regions.size(); ++i)
        grow_region(gbuffer, regions[i], rolls_on);

    for (const std::vector<Pixel>& region : regions) {
        for (const Pixel p : region) {
            for (const Pixel step : four_neighbours) {
                GBufferPoint& rim = at({p.x + step.x, p.y + step.y});
                if (!rim.blend_shows) rim.object = terrain_object;
            }
        }
    }
}

}  // namespace

void find_objects(GBuffer& gbuffer) {
    // The first pass takes the broadest region, and may climb an apron that meets it gently somewhere. The
    // second takes all that lie as that one does, and so keeps off the apron's sides.
    claim_ground(gbuffer, nullptr);
    const LieOfTheLand lie(gbuffer);
    claim_ground(gbuffer, &lie);
    gbuffer.objects_guessed = true;

    int next_object = first_mesh_object;
    const auto touch = [&](Pixel from, Pixel to) {
        const GBufferPoint& a = *gbuffer.surface(from.x, from.y);
        const GBufferPoint& b = *gbuffer.surface(to.x, to.y);
        return length(b.position - a.position) < 4 * min(a.size, b.size);
    };
    each_unclaimed(gbuffer, [&](Pixel seed) { claim_region(gbuffer, seed, next_object++, touch); });
    gbuffer.assumptions.emplace_back(
        "with no object layer, the ground is what is wide, smooth and under 55 degrees, and meshes are what "
        "rises from it.");
}

}  // namespace gt
