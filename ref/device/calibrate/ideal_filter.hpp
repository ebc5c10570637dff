#pragma once

#include <vector>

#include "device/calibrate/bench.hpp"

namespace gt::gl {

/// A range for each channel. It starts empty.
struct TexelRange {
    Texel low{1e300, 1e300, 1e300, 1e300};
    Texel high{-1e300, -1e300, -1e300, -1e300};

    void add(const Texel& value);
    void add(const TexelRange& other);
};

/// Exact filtering of a texture as the device itself decodes it, so that only the filter's error is left.
class IdealFilter {
public:
    IdealFilter(const Bench& bench, const Texels& texels, const Object& texture, GLenum address);

    /// All that trilinear filtering gives within `offset` texels of the place.
    TexelRange trilinear(Vec2d uv, double lod, double offset) const;

    /// The texels that it reads.
    TexelRange texels_read(Vec2d uv, double lod) const;

private:
    struct Level {
        int width;
        int height;
        std::vector<Float4> texels;
    };

    const Level& level_at(double lod) const;
    const Float4& texel(const Level& level, int x, int y) const;
    Texel bilinear(const Level& level, double x, double y) const;
    TexelRange bilinear_range(const Level& level, Vec2d uv, double offset) const;

    bool wrap_;
    std::vector<Level> levels_;
};

}  // namespace gt::gl
