#pragma once

#include <span>

#include "scene/terrain.hpp"

/// Textures that a scene leaves for us to make from its others.
namespace gt {

inline constexpr double default_roughness = 0.8;
inline constexpr const char* generated_atlas_name = "generated atlas";

/// (0.5, 0.5, 1, 1): a normal map that tilts nothing.
TexturePtr flat_normal_map();

/// `texture` with one channel taken from `source`, which is resampled to its size. A file's own mips are
/// kept. The format is the narrowest that holds both exactly, counting blocks as 8 bits.
TexturePtr with_channel(const TexturePtr& texture, int channel, const TextureChannel& source);

/// `texture` times a factor for each channel, in linear light.
TexturePtr scaled_texture(const TexturePtr& texture, const Texel& factor);

/// The game's roughness atlas; Terrain2xx also keeps the layers' heights there.
TexturePtr bake_atlas(std::span<const Layer> layers, Family family);

/// One texel a cell, holding the normal at the cell's centre as the game packs it.
TexturePtr bake_map_normal(const Heightfield& ground);

/// The two masks from the layers' `weight`. An alpha layer covers all below it, so it scales their weights.
std::array<TexturePtr, 2> bake_masks(std::span<const Layer> layers,
                                     const TextureChannel& roughness_multiplier);

}  // namespace gt
