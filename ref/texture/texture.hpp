#pragma once

#include <memory>
#include <string>

#include "image/texels/texels.hpp"

namespace gt {

/// Where a texture's mip chain ends.
enum class MipChain {
    completed,       // At 1 x 1, with levels that we make.
    stored,          // Where its file's does.
    stored_in_depth  // The same, for a slice of a volume whose file holds the volume's levels.
};

/// A constant, or texels with a mip chain. Made by the two functions below and then left alone.
struct Texture {
    std::string name;       // Where it came from, for messages.
    Texels texels;          // No levels for a constant.
    bool srgb = false;      // RGB is decoded before filtering.
    bool stand_in = false;  // Made up in place of a missing file.
    int stored_levels = 0;  // Levels that came from the file; the rest were generated.
    Texel low{};            // Limits of each channel, sRGB decoded; [0, 1] for blocks. A constant's value.
    Texel high{};
    MipChain chain = MipChain::completed;

    bool is_constant() const { return texels.levels.empty(); }
    int width() const { return is_constant() ? 1 : texels.levels[0].width; }
    int height() const { return is_constant() ? 1 : texels.levels[0].height; }
};

using TexturePtr = std::shared_ptr<const Texture>;

/// One channel of a texture, 0 to 3 for R, G, B, A.
struct TextureChannel {
    TexturePtr texture;
    int channel = 0;
};

/// The value is linear and kept exactly.
TexturePtr constant_texture(const Texel& value);

/// In a completed chain, a missing level is the 2 x 2 box mean of the one above (in linear
/// light if sRGB), of half its size rounded down, rounded to the format. Such a chain
/// refuses NaN and infinity.
std::shared_ptr<Texture> make_texture(std::string name, Texels texels, bool srgb,
                                      MipChain chain = MipChain::completed);

enum class Filter { point, bilinear, trilinear };  // The first two read the nearest level.

}  // namespace gt
