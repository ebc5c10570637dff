#include "explain/lint/sketch.hpp"

#include <algorithm>

namespace gt {
namespace {

constexpr int sketch_side = 512;

void put_pixel(Image& picture, int x, int y, const Rgb<double>& colour) {
    if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) return;
    for (int c = 0; c < 3; ++c) {
        picture.channels[static_cast<std::size_t>(c)].values[picture.index(x, y)] =
            static_cast<float>(colour[c]);
    }
}

int sketch_pixels(double side, Vec2d size) {
    return std::max(static_cast<int>(sketch_side * side / max(size.x, size.y)), 1);
}

/// Each cell holds the largest of those that it covers.
FloatGrid pooled(const FloatGrid& field, int width, int height) {
    FloatGrid result(width, height);
    for (int y = 0; y < height; ++y) {
        const CellRange rows = cell_range(y, height, field.height);
        for (int x = 0; x < width; ++x) {
            const CellRange columns = cell_range(x, width, field.width);
            for (int j = rows.first; j < rows.last; ++j) {
                for (int i = columns.first; i < columns.last; ++i)
                    result(x, y) = std::max(result(x, y), field(i, j));
            }
        }
    }
    return result;
}

}  // namespace

void GroundRect::include(Vec2d point) {
    low = {min(low.x, point.x), min(low.y, point.y)};
    high = {max(high.x, point.x), max(high.y, point.y)};
}

GroundRect GroundRect::padded() const {
    const double margin = max(0.15 * max(size().x, size().y), 1e-3);
    return {low - Vec2d{margin, margin}, high + Vec2d{margin, margin}};
}

Image sketch(Vec2d size, const std::function<Rgb<double>(Vec2d)>& colour) {
    Image picture{.width = sketch_pixels(size.x, size), .height = sketch_pixels(size.y, size)};
    for (const char* name : {"R", "G", "B"}) picture.add(name);
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            put_pixel(picture, x, y, colour({(x + 0.5) / picture.width, (y + 0.5) / picture.height}));
        }
    }
    return picture;
}

Rgb<double> relief(const Heightfield& ground, Vec2d point) {
    const Vec2d uv{point.x / ground.extent.x, point.y / ground.extent.y};
    if (uv.x < 0 || uv.y < 0 || uv.x > 1 || uv.y > 1) return {0.1, 0.1, 0.1};
    const auto normal = ground.vertex_normal(static_cast<int>(floor(uv.x * (ground.columns - 1) + 0.5)),
                                             static_cast<int>(floor(uv.y * (ground.rows - 1) + 0.5)));
    const double grey = 0.2 + 0.65 * saturate(dot(normal, Vec3<double, Ground>{-0.5, -0.5, 0.7}));
    return {grey, grey, grey};
}

std::function<Image()> field_picture(const FloatGrid& field, Vec2d size,
                                     std::function<Rgb<double>(Vec2d)> backdrop) {
    return [marks = pooled(field, sketch_pixels(size.x, size), sketch_pixels(size.y, size)), size,
            backdrop = std::move(backdrop)] {
        const double most = largest(marks);
        Image picture = sketch(size, [&](Vec2d uv) {
            const double mark =
                marks(static_cast<int>(uv.x * marks.width), static_cast<int>(uv.y * marks.height));
            return mix(backdrop(uv), fault_red, mark > 0 ? 0.3 + 0.45 * mark / most : 0.0);
        });
        const bool easy_to_miss = share_above_zero(marks) < 0.002;
        for (int y = 0; easy_to_miss && y < marks.height; ++y) {
            for (int x = 0; x < marks.width; ++x) {
                if (marks(x, y) > 0) put_dot(picture, marks.centre(x, y), fault_red, 3);
            }
        }
        return picture;
    };
}

std::function<Image()> terrain_picture(const FloatGrid& field, const Heightfield& ground) {
    return field_picture(field, ground.extent, [&ground](Vec2d uv) {
        return relief(ground, GroundRect{{}, ground.extent}.at(uv));
    });
}

std::function<Image()> texture_picture(const FloatGrid& field, const TextureChannel& backdrop) {
    return field_picture(field, {1.0 * field.width, 1.0 * field.height}, [backdrop](Vec2d uv) {
        const double grey = nearest_texel(*backdrop.texture, uv)[static_cast<std::size_t>(backdrop.channel)];
        return Rgb<double>{grey, grey, grey};
    });
}

void put_dot(Image& picture, Vec2d uv, const Rgb<double>& colour, int radius) {
    const auto x = static_cast<int>(saturate(uv.x) * picture.width);
    const auto y = static_cast<int>(saturate(uv.y) * picture.height);
    for (int j = y - radius; j <= y + radius; ++j) {
        for (int i = x - radius; i <= x + radius; ++i) put_pixel(picture, i, j, colour);
    }
}

}  // namespace gt
