#pragma once

#include <optional>

#include "device/objects.hpp"
#include "texture/binding.hpp"

namespace gt::gl {

struct SamplerType {
    enum class Reads { real, integer, natural, depth };
    GLenum target = GL_TEXTURE_2D;
    Reads reads = Reads::real;
};

/// For a uniform's type, as a driver reports it. None if that is no sampler that we can feed.
std::optional<SamplerType> sampler_type(GLenum uniform_type);

/// `address` is GL_REPEAT or GL_CLAMP_TO_EDGE.
Object make_sampler(Filter filter, GLenum address, int anisotropy = 1);

Object make_sampler(const TextureBinding& binding, SamplerType type);

}  // namespace gt::gl
