#pragma once

#include <array>

#include "core/math/interval.hpp"
#include "image/image.hpp"
#include "texture/footprint.hpp"

/// What a shader asks of a texture.
namespace gt {

enum class ReadKind { gradients, level, fetch, gather };

template <class Real>
struct TextureQuery {
    /// u, v, w (or a cube's direction), then the array layer, unrounded. Whole texel numbers for a fetch.
    std::array<Real, 4> at;
    std::array<Real, 3> ddx, ddy;  // Of at[0..2]; for `gradients`.
    Real lod;                      // The shader's bias for `gradients`; the level for `level` and `fetch`.
    Real reference;                // If the read compares depth.
    std::array<Real, 3> offset;    // Whole texels.
};

struct ReadOptions {
    ReadKind kind = ReadKind::gradients;
    bool explicit_gradients = false;  // With a named level: the query has the quad's differences too.
    bool compare = false;
    bool offset = false;
    int component = 0;       // Of a gather.
    unsigned channels = 15;  // Those whose bits are clear may come as anything.
};

/// A screen-sized target of one level, whose texels are drawn on demand.
class TexelSource {
public:
    virtual ~TexelSource() = default;
    virtual Pixel size() const = 0;

    /// lo == hi when exact; infinite if unknown.
    virtual std::array<Interval<double>, 4> texel(int x, int y) const = 0;

    /// Float or half, not 8-bit.
    virtual bool is_wide() const = 0;
};

/// The sampler's bias and the shader's, within the range that devices take (D3D11.3 7.18.11).
template <class Real>
Real total_bias(const Real& shader_bias, double sampler_bias) {
    return clamp(shader_bias + sampler_bias, -16, 16);
}

/// A level that the shader names. A device may mix two levels inexactly, but reads a whole level alone.
template <class Real>
Real named_lod(const Real& lod, const Tolerances& device) {
    if constexpr (is_interval<Real>) {
        const Real loose = with_lod_margin(lod, device);
        return {max(loose.lo, floor(lod.lo)), min(loose.hi, -floor(-lod.hi))};
    } else {
        return lod;
    }
}

/// A device scales a coordinate to texels in float32 (D3D11.3 7.18.4).
template <class Real>
Real with_scaling_error(const Real& x) {
    if constexpr (is_interval<Real>) {
        return give_or_take(x, float_unit * abs(x).hi);
    } else {
        return x;
    }
}

/// The nearest array layer. A tie goes to the even one, and on a device to either.
template <class Real>
Real nearest_layer(const Real& layer, int layers) {
    if constexpr (is_interval<Real>) {
        return clamp(Real(-floor(0.5 - layer.lo), floor(layer.hi + 0.5)), 0, layers - 1);
    } else {
        const Real up = floor(layer + 0.5);
        return clamp(select(up - layer < 0.5, up, 2.0 * floor(0.5 * up)), 0, layers - 1);
    }
}

/// Coordinates are held within this, where a double still counts texels.
inline constexpr double largest_coordinate = 1e10;

}  // namespace gt
