#include "explain/lint/grid.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>

namespace gt {

FloatGrid make_grid(int width, int height, const std::function<double(Vec2d)>& value) {
    FloatGrid field(width, height);
    tbb::parallel_for(0, height, [&](int y) {
        for (int x = 0; x < width; ++x) field(x, y) = static_cast<float>(value(field.centre(x, y)));
    });
    return field;
}

double share_above_zero(const FloatGrid& field) {
    const auto count = std::ranges::count_if(field.values, [](float value) { return value > 0; });
    return static_cast<double>(count) / static_cast<double>(field.values.size());
}

double largest(const FloatGrid& field) { return std::ranges::max(field.values); }

Texel nearest_texel(const Texture& texture, Vec2d uv) {
    if (texture.is_constant()) return texture.low;
    const auto index = [](double t, int count) {
        return std::min(static_cast<int>((t - floor(t)) * count), count - 1);
    };
    return texel_at(texture.texels, 0, index(uv.x, texture.width()), index(uv.y, texture.height()));
}

CellRange cell_range(int index, int parts, int count) {
    const auto first = static_cast<int>(std::int64_t{index} * count / parts);
    return {first, std::max(static_cast<int>((std::int64_t{index} + 1) * count / parts), first + 1)};
}

Grid<Texel> cell_means(const Texture& texture, int width, int height, int level) {
    Grid<Texel> means(width, height);
    if (texture.is_constant()) {
        std::ranges::fill(means.values, texture.low);
        return means;
    }
    const MipLevel& size = texture.texels.levels[static_cast<std::size_t>(level)];
    tbb::parallel_for(0, height, [&](int y) {
        const CellRange rows = cell_range(y, height, size.height);
        for (int x = 0; x < width; ++x) {
            const CellRange columns = cell_range(x, width, size.width);
            Texel& mean = means(x, y);
            for (int j = rows.first; j < rows.last; ++j) {
                for (int i = columns.first; i < columns.last; ++i) {
                    const Texel texel = texel_at(texture.texels, level, i, j);
                    for (std::size_t c = 0; c < 4; ++c) mean[c] += texel[c];
                }
            }
            for (double& value : mean) value /= (rows.last - rows.first) * (columns.last - columns.first);
        }
    });
    return means;
}

}  // namespace gt
