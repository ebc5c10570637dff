#pragma once

#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "device/objects.hpp"
#include "device/uniforms.hpp"
#include "texture/binding.hpp"

namespace gt::gl {

/// Throws InputError if the device cannot hold a texture of that size.
void check_texture_size(std::string_view what, int width, int height);

/// Every level, in its stored format.
Object upload_texels(const Texels& texels, bool srgb);

/// `address` is GL_REPEAT or GL_CLAMP_TO_EDGE.
Object make_sampler(Filter filter, GLenum address, int anisotropy = 1);

/// A scene's textures on the device, each uploaded once.
class Textures {
public:
    Textures();

    /// A flat texture with no border.
    BoundTexture bind(const TextureBinding& binding);

private:
    Object unfiltered_;
    std::map<std::tuple<Filter, Address, Address, int>, Object> samplers_;
    std::map<std::pair<TexturePtr, int>, Object> uploaded_;
};

}  // namespace gt::gl
