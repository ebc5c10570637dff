#include "texture/sampler.hpp"

namespace gt {

Sampler::Sampler(const TextureView& view, Vec2d repeat, int anisotropy)
    : view_(view),
      scale_{1 / repeat.x, 1 / repeat.y},
      texels_{view.texture->width() / repeat.x, view.texture->height() / repeat.y},
      log2_texels_(log2(texels_.x)),
      anisotropy_(anisotropy) {}

}  // namespace gt
