#pragma once

#include <array>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "device/samplers.hpp"
#include "device/uniforms.hpp"

namespace gt::gl {

/// Throws InputError if the device cannot hold a texture of that size.
void check_texture_size(std::string_view what, int width, int height);

/// Every level, in its stored format.
Object upload_texels(const Texels& texels, bool srgb);

/// Of the texture that is bound to `target`.
void set_swizzle(GLenum target, const std::array<int, 4>& swizzle);

/// A scene's textures on the device, each uploaded once.
class Textures {
public:
    /// With no slices, it reads as 0. A pass's target or a ground buffer gets a sampler, and the texture 0.
    BoundTexture bind(const TextureBinding& binding, SamplerType type = {});

private:
    using Key = std::tuple<std::vector<TexturePtr>, std::array<int, 4>, GLenum, SamplerType::Reads, bool>;

    GLuint upload(const TextureBinding& binding, SamplerType type);

    std::map<Key, Object> uploaded_;
    std::vector<Object> samplers_;
};

}  // namespace gt::gl
