#include "render/feedback.hpp"

namespace gt {

bool pool_may_overflow(const Scene& scene, const PageGrid& grid) {
    std::vector<double> pages(grid.top_level() + 1);
    for (const Mesh& mesh : scene.meshes) {
        if (!mesh.blend.enabled) continue;
        Vec2<Interval<double>> box{{1.0, 0.0}, {1.0, 0.0}};
        for (const MeshVertex& vertex : mesh.geometry->vertices) {
            const Vec2d uv = grid.uv(to_ground(scene.space, vertex.position));
            box = {hull(box.x, uv.x), hull(box.y, uv.y)};
        }
        for (int level = 0; level <= grid.top_level(); ++level) {
            const double margin = 1e-5;  // Far more than float32's error in a coordinate up to 1.
            const PageId first = grid.page_at(level, box.x.lo - margin, box.y.lo - margin);
            const PageId last = grid.page_at(level, box.x.hi + margin, box.y.hi + margin);
            pages[level] += max(last.column - first.column + 1, 0) * max(last.row - first.row + 1, 0);
        }
    }
    double total = 0;
    for (int level = 0; level <= grid.top_level(); ++level)
        total += min(pages[level], 1.0 * grid.columns(level) * grid.rows(level));
    return total > grid.volume().pool;
}

Feedback::Feedback(std::span<const PageGrid> of) : grids(of) {
    for (const PageGrid& grid : grids) {
        sure.emplace_back(grid);
        possible.emplace_back(grid);
    }
}

TileFeedback::TileFeedback(Feedback& frame, const Rect& rect, const Cover& cover)
    : frame_(frame), rect_(rect) {
    for (const auto* list : {&cover.fragments, &cover.sky, &cover.unbounded}) {
        for (const Fragment& fragment : *list) ++rivals_[index(fragment)];
    }
}

}  // namespace gt
