#pragma once

#include <deque>
#include <limits>
#include <mutex>
#include <vector>

#include "texture/binding.hpp"
#include "texture/texture_query.hpp"
#include "texture/volume_levels.hpp"

namespace gt {

using TexelRange = std::array<Interval<double>, 4>;

inline constexpr double infinite = std::numeric_limits<double>::infinity();

inline TexelRange hull(const TexelRange& a, const TexelRange& b) {
    return {hull(a[0], b[0]), hull(a[1], b[1]), hull(a[2], b[2]), hull(a[3], b[3])};
}

/// The texels of a binding of any shape, by whole coordinates that may lie outside it. The third coordinate
/// is a volume's depth, or else the slice, which must exist. Channels are in their stored order.
class TexelGrid {
public:
    TexelGrid(const TextureBinding& binding, const SamplerState& state, bool integer,
              const Tolerances& device, const TexelSource* source);

    bool is_volume() const { return !volume_.empty(); }
    bool is_cube() const { return cube_; }
    bool is_seamless_cube() const { return cube_ && seamless_; }
    bool is_srgb() const { return !slices_.empty() && slices_[0]->srgb && !integer_; }
    bool is_wide() const;
    bool is_float() const;
    int levels() const;

    /// Width, height, and depth or slices.
    std::array<int, 3> size(int level) const;

    /// Real is a double, or an interval for what a device may decode.
    template <class Real>
    std::array<Real, 4> texel(int level, const std::array<double, 3>& at) const;

    /// Holds every texel of a box, however large, at a bounded cost.
    TexelRange limits(int level, const std::array<Interval<double>, 3>& box) const;

    /// Holds every texel of every level, and the border.
    const TexelRange& limits() const { return limits_; }

private:
    /// The limits of square blocks of one slice's level, in tiers that each double the block.
    struct Pyramid {
        std::once_flag made;
        std::vector<std::vector<TexelRange>> tiers;
    };

    template <class Real>
    std::array<Real, 4> border() const;
    template <class Real>
    std::array<Real, 4> stored(int level, int x, int y, int z) const;
    template <class Real>
    std::array<Real, 4> cube_texel(int level, int x, int y, int slice) const;

    const Pyramid& pyramid(int level, int slice) const;
    TexelRange limits_of_blocks(int level, int slice, const std::array<int, 2>& columns,
                                const std::array<int, 2>& rows) const;
    TexelRange limits_of_everything() const;

    std::vector<TexturePtr> slices_;
    std::vector<VolumeLevel> volume_;
    const TexelSource* source_;
    const Tolerances& device_;
    std::array<Address, 3> address_;
    Texel border_;
    bool integer_;
    bool cube_;
    bool seamless_;
    TexelRange limits_;
    mutable std::deque<Pyramid> pyramids_;  // By slice, then level; each is made when first needed.
};

}  // namespace gt
