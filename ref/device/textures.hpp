#pragma once

#include <map>
#include <string_view>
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
    Textures(Filter filter, int anisotropy);

    /// Layer and mesh textures: wrapped, with the scene's filter.
    BoundTexture tiled(const TexturePtr& texture) { return bind(texture, 0, tiled_); }
    BoundTexture tiled(const TexturePtr& texture, const std::array<Address, 2>& address);

    /// Map-wide textures: trilinear.
    BoundTexture wrapped(const TexturePtr& texture) { return bind(texture, 0, wrapped_); }
    BoundTexture clamped(const TexturePtr& texture) { return bind(texture, 0, clamped_); }

    /// The channel is read as red.
    BoundTexture tiled(const TextureChannel& source) { return bind(source.texture, source.channel, tiled_); }
    BoundTexture clamped(const TextureChannel& source) {
        return bind(source.texture, source.channel, clamped_);
    }

private:
    /// Null reads as 0.
    BoundTexture bind(const TexturePtr& texture, int red, const Object& sampler);

    Filter filter_;
    int anisotropy_;
    std::map<std::array<Address, 2>, Object> addressed_;
    Object tiled_, wrapped_, clamped_, unfiltered_;
    std::map<std::pair<TexturePtr, int>, Object> uploaded_;
};

}  // namespace gt::gl
