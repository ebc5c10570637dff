#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "texture/texture.hpp"

namespace gt {

enum class Address { wrap, clamp, mirror, border };

/// A depth-compare read gives 1 where `reference OP texel` holds.
enum class Comparison { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

struct SamplerState {
    std::array<Address, 3> address{};  // Along u, v and w.
    Filter filter = Filter::trilinear;
    std::optional<bool> magnify_linear;  // Where a magnified texture is not filtered as `filter` says.
    bool mips = true;                    // Without them, only level 0 is read.
    int anisotropy = 1;
    double lod_bias = 0;
    double min_lod = 0;
    double max_lod = 1000;
    Texel border{};
    Comparison comparison = Comparison::less_equal;

    /// Else a cube's face is filtered alone, and `address` says what lies past its edges.
    bool seamless = true;

    /// Float texels stand for a depth of 24 bits, so a comparison's reference is clamped.
    bool fixed_point = false;

    /// An array's layer is rounded down, and not to the nearest. No API does that; a diagnosis tries it.
    bool truncates_layer = false;
};

/// A one-dimensional texture is a flat one of one row.
enum class TextureShape { flat, array, volume, cube, cube_array };

/// What a mesh's pixel finds in the scene's RVT volumes.
enum class GroundBuffer { albedo, normal, state };

/// What a shader reads under one name: slices, an earlier pass's target or a ground buffer.
struct TextureBinding {
    TextureShape shape = TextureShape::flat;

    /// All of one size and format. A cube's faces run +x, -x, +y, -y, +z, -z.
    std::vector<TexturePtr> slices;
    std::array<int, 4> swizzle{0, 1, 2,
                               3};  // The stored channel that R, G, B and A read; 4 is 0, and 5 is 1.
    SamplerState sampler;

    // These two have the frame's size and one level. Row 0 is the reading shader's first row of pixels.
    std::string pass;
    std::optional<GroundBuffer> ground;
};

/// The image's, as textureQueryLevels gives them, whichever of them its sampler reads.
int level_count(const TextureBinding& binding);

/// A border is read through the texture's format (OpenGL 4.6, 8.14.2; Vulkan, "Texel Replacement").
Texel border_as_read(const TextureBinding& binding, Texel border);

}  // namespace gt
