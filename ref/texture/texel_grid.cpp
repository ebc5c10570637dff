#include "texture/texel_grid.hpp"

#include <algorithm>

#include "core/math/few.hpp"
#include "texture/cube.hpp"
#include "texture/trilinear.hpp"

namespace gt {
namespace {

constexpr int most_texels_visited = 144;
constexpr int most_blocks_visited = 48;
constexpr int first_block_shift = 3;  // Blocks of 8 x 8 texels need a quarter of RGBA8's memory.

using Span = std::array<int, 2>;  // First and last.

template <class Real>
std::array<Real, 4> texel_as(const Texel& texel) {
    return {texel[0], texel[1], texel[2], texel[3]};
}

TexelRange no_texels() {
    const Interval<double> none(infinite, -infinite);
    return {none, none, none, none};
}

double largest_code(TexelFormat format) {
    if (format == TexelFormat::rgba32f) return 1;
    return format == TexelFormat::rgba16 ? 65535 : 255;
}

Texel integer_codes(const Texels& texels, int level, int x, int y) {
    Texel texel = texel_at(texels, level, x, y);
    if (texels.format == TexelFormat::rgba32f) return texel;
    for (double& value : texel) value = floor(value * largest_code(texels.format) + 0.5);
    return texel;
}

/// The columns or rows that a run of whole coordinates lands on.
Few<Span, 2> addressed_spans(const Interval<double>& run, int size, Address address) {
    const auto first = static_cast<int>(address_pair(run.lo, size, address)[0]);
    const auto last = static_cast<int>(address_pair(run.hi, size, address)[0]);
    const double edges = floor(run.hi / size) - floor(run.lo / size);
    if (address == Address::clamp || address == Address::border || edges == 0)
        return {{std::min(first, last), std::max(first, last)}};
    if (edges > 1) return {{0, size - 1}};
    if (address == Address::wrap) return {{first, size - 1}, {0, last}};
    const bool turns_at_zero = fraction(floor(run.hi / size) / 2) == 0;
    return {turns_at_zero ? Span{0, std::max(first, last)} : Span{std::min(first, last), size - 1}};
}

int blocks_in(int texels, int shift) { return ((texels - 1) >> shift) + 1; }

}  // namespace

TexelGrid::TexelGrid(const TextureBinding& binding, const SamplerState& state, bool integer,
                     const Tolerances& device, const TexelSource* source)
    : source_(source),
      device_(device),
      address_(state.address),
      border_(border_as_read(binding, state.border)),
      integer_(integer),
      cube_(source == nullptr && binding.slices.size() >= cube_faces.size() &&
            (binding.shape == TextureShape::cube || binding.shape == TextureShape::cube_array)),
      seamless_(state.seamless) {
    if (source == nullptr) slices_ = binding.slices;
    if (source == nullptr && slices_.empty()) {
        slices_ = {constant_texture({})};
        address_ = {};
    }
    if (source == nullptr && binding.shape == TextureShape::volume) volume_ = volume_levels(slices_);
    if (!is_volume()) address_[2] = Address::clamp;
    if (!is_float() && !integer) {
        for (double& value : border_) value = saturate(value);
    }
    if (!is_volume()) pyramids_.resize(slices_.size() * static_cast<std::size_t>(levels()));
    limits_ = limits_of_everything();
}

/// A device may hold it in the texture's own format, as NVIDIA's do: within a step of 8 bits, which the sRGB
/// curve stretches by up to 2.3.
template <class Real>
std::array<Real, 4> TexelGrid::border() const {
    std::array<Real, 4> texel = texel_as<Real>(border_);
    for (std::size_t c = 0; c < 4; ++c) {
        if (border_[c] != floor(border_[c]))
            texel[c] =
                give_or_take(texel[c], (is_srgb() && c < 3 ? 2.3 : 1) / 255 * max(abs(border_[c]), 1.0));
    }
    return texel;
}

bool TexelGrid::is_wide() const {
    return is_float() || (source_ == nullptr && gt::is_wide(slices_[0]->texels.format));
}

bool TexelGrid::is_float() const {
    if (source_ != nullptr) return source_->is_wide();
    return slices_[0]->is_constant() || slices_[0]->texels.format == TexelFormat::rgba32f;
}

int TexelGrid::levels() const {
    if (source_ != nullptr) return 1;
    return std::max(1, static_cast<int>(is_volume() ? volume_.size() : slices_[0]->texels.levels.size()));
}

std::array<int, 3> TexelGrid::size(int level) const {
    if (source_ != nullptr) return {source_->size().x, source_->size().y, 1};
    if (is_volume()) return {volume_[level].width, volume_[level].height, volume_[level].depth};
    const auto slices = static_cast<int>(slices_.size());
    if (slices_[0]->is_constant()) return {1, 1, slices};
    const MipLevel& mip = slices_[0]->texels.levels[level];
    return {mip.width, mip.height, slices};
}

template <class Real>
std::array<Real, 4> TexelGrid::stored(int level, int x, int y, int z) const {
    if (source_ != nullptr) {
        const TexelRange range = source_->texel(x, y);
        if constexpr (is_interval<Real>) {
            return range;
        } else {
            return {range[0].lo, range[1].lo, range[2].lo, range[3].lo};
        }
    }
    const Texture& texture = is_volume() ? volume_[level].stacked : *slices_[z];
    if (is_volume()) {
        y += z * volume_[level].height;
        level = 0;
    }
    if (texture.is_constant()) return texel_as<Real>(texture.low);
    if (integer_) return texel_as<Real>(integer_codes(texture.texels, level, x, y));
    if constexpr (is_interval<Real>) {
        return decoded_texel_range(texture, level, x, y, device_);
    } else {
        return decoded_texel(texture, level, x, y);
    }
}

/// Past a corner there is no texel. Vulkan recommends the mean of the three that meet there and allows any
/// weighting of them ("Cube Map Edge Handling").
template <class Real>
std::array<Real, 4> TexelGrid::cube_texel(int level, int x, int y, int slice) const {
    const int side = size(level)[0];
    const int face = slice % 6;
    const int column = std::clamp(x, 0, side - 1);
    const int row = std::clamp(y, 0, side - 1);
    const auto beyond = [&](int i, int j) {
        const CubeTexel to = over_the_edge({i, j, face}, side);
        return stored<Real>(level, to.x, to.y, slice - face + to.face);
    };
    if (x == column && y == row) return stored<Real>(level, x, y, slice);
    if (x == column || y == row) return beyond(x, y);
    std::array<Real, 4> corner = stored<Real>(level, column, row, slice);
    const std::array<Real, 4> across = beyond(x, row);
    const std::array<Real, 4> down = beyond(column, y);
    if constexpr (is_interval<Real>) {
        corner = hull(corner, hull(across, down));
    } else {
        for (int c = 0; c < 4; ++c) corner[c] += ((across[c] - corner[c]) + (down[c] - corner[c])) / 3;
    }
    return corner;
}

template <class Real>
std::array<Real, 4> TexelGrid::texel(int level, const std::array<double, 3>& at) const {
    const std::array<int, 3> extent = size(level);
    if (is_seamless_cube()) {
        return cube_texel<Real>(level, static_cast<int>(clamp(at[0], -1, extent[0])),
                                static_cast<int>(clamp(at[1], -1, extent[1])), static_cast<int>(at[2]));
    }
    const auto addressed = [&](const std::array<Address, 3>& address) {
        std::array<int, 3> inside{};
        for (std::size_t k = 0; k < 3; ++k) {
            const bool outside = at[k] < 0 || at[k] >= extent[k];
            if (outside && address[k] == Address::border) return border<Real>();
            inside[k] = static_cast<int>(outside ? address_pair(at[k], extent[k], address[k])[0] : at[k]);
        }
        return stored<Real>(level, inside[0], inside[1], inside[2]);
    };
    if constexpr (is_interval<Real>) {
        // llvmpipe clamps a face, whatever the sampler says.
        if (cube_)
            return hull(addressed(address_), addressed({Address::clamp, Address::clamp, Address::clamp}));
    }
    return addressed(address_);
}

template Texel TexelGrid::texel<double>(int, const std::array<double, 3>&) const;
template TexelRange TexelGrid::texel<Interval<double>>(int, const std::array<double, 3>&) const;

TexelRange TexelGrid::limits(int level, const std::array<Interval<double>, 3>& box) const {
    const auto count = [&](std::size_t k) { return box[k].hi - box[k].lo + 1; };
    TexelRange range = no_texels();
    if (count(0) * count(1) * count(2) <= most_texels_visited) {
        for (int k = 0; k < count(2); ++k) {
            for (int j = 0; j < count(1); ++j) {
                for (int i = 0; i < count(0); ++i)
                    range = hull(
                        range, texel<Interval<double>>(level, {box[0].lo + i, box[1].lo + j, box[2].lo + k}));
            }
        }
        return range;
    }
    const std::array<int, 3> extent = size(level);
    const auto leaves = [&](std::size_t k) { return box[k].lo < 0 || box[k].hi >= extent[k]; };
    const bool everything = count(0) >= extent[0] && count(1) >= extent[1] && extent[2] == 1;
    if (pyramids_.empty() || count(2) > 1 || everything || (cube_ && (leaves(0) || leaves(1))))
        return limits_;

    for (std::size_t k = 0; k < 2; ++k) {
        if (address_[k] == Address::border && leaves(k)) range = border<Interval<double>>();
    }
    for (const Span& rows : addressed_spans(box[1], extent[1], address_[1])) {
        for (const Span& columns : addressed_spans(box[0], extent[0], address_[0]))
            range = hull(range, limits_of_blocks(level, static_cast<int>(box[2].lo), columns, rows));
    }
    return range;
}

const TexelGrid::Pyramid& TexelGrid::pyramid(int level, int slice) const {
    Pyramid& blocks = pyramids_[static_cast<std::size_t>(slice) * levels() + level];
    std::call_once(blocks.made, [&] {
        const auto add_tier = [&](int width, int height, int shift, const auto& finer) {
            const auto across = static_cast<std::size_t>(blocks_in(width, shift));
            std::vector<TexelRange> tier(across * blocks_in(height, shift), no_texels());
            for (int y = 0; y < height; ++y) {
                for (int x = 0; x < width; ++x) {
                    TexelRange& block = tier[(y >> shift) * across + (x >> shift)];
                    block = hull(block, finer(x, y));
                }
            }
            blocks.tiers.push_back(std::move(tier));
        };
        const std::array<int, 3> extent = size(level);
        add_tier(extent[0], extent[1], first_block_shift,
                 [&](int x, int y) { return stored<Interval<double>>(level, x, y, slice); });
        for (int shift = first_block_shift; blocks.tiers.back().size() > 1; ++shift) {
            const int width = blocks_in(extent[0], shift);
            add_tier(width, blocks_in(extent[1], shift), 1, [&](int x, int y) {
                return blocks.tiers.back()[static_cast<std::size_t>(y) * width + x];
            });
        }
    });
    return blocks;
}

TexelRange TexelGrid::limits_of_blocks(int level, int slice, const Span& columns, const Span& rows) const {
    int shift = first_block_shift;
    const auto count = [&](const Span& span) { return (span[1] >> shift) - (span[0] >> shift) + 1; };
    while (count(columns) * count(rows) > most_blocks_visited) ++shift;
    const std::vector<TexelRange>& tier = pyramid(level, slice).tiers[shift - first_block_shift];
    const auto across = static_cast<std::size_t>(blocks_in(size(level)[0], shift));
    TexelRange range = no_texels();
    for (int y = rows[0] >> shift; y <= rows[1] >> shift; ++y) {
        for (int x = columns[0] >> shift; x <= columns[1] >> shift; ++x)
            range = hull(range, tier[y * across + x]);
    }
    return range;
}

TexelRange TexelGrid::limits_of_everything() const {
    TexelRange range = no_texels();
    if (source_ != nullptr) range.fill(is_wide() ? Interval(-infinite, infinite) : Interval(0.0, 1.0));
    for (const TexturePtr& slice : slices_) {
        for (int c = 0; c < 4; ++c) {
            Interval<double> own(slice->low[c], slice->high[c]);
            if (integer_ && slice->srgb && c < 3) own = linear_to_srgb(own);
            if (integer_ && !is_float()) own = floor(own * largest_code(slice->texels.format) + 0.5);
            range[c] = hull(range[c], own);
        }
    }
    // A volume's levels are means of its first, which may have been rounded to floats.
    for (int z = 0; is_volume() && slices_[0]->is_constant() && z < volume_[0].depth; ++z)
        range = hull(range, stored<Interval<double>>(0, 0, 0, z));
    if (std::ranges::find(address_, Address::border) != address_.end())
        range = hull(range, border<Interval<double>>());
    return range;
}

}  // namespace gt
