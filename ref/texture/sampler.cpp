#include "texture/sampler.hpp"

#include "texture/ewa_filter.hpp"

namespace gt {

Sampler::Sampler(const TextureView& view, Vec2d repeat, int anisotropy, double lod_bias)
    : view_(view),
      scale_{1 / repeat.x, 1 / repeat.y},
      texels_{view.texture->width() / repeat.x, view.texture->height() / repeat.y},
      log2_texels_(log2(texels_.x)),
      anisotropy_(anisotropy),
      lod_bias_(lod_bias),
      magnified_below_(0.99 * exp2(-2 * (lod_bias + view.device->lod_above))) {}

std::array<FilterRange<double>, 4> Sampler::ewa(const AnisotropicRead<double>& read) const {
    const auto texel = [this](int level, double x, double y) {
        const MipLevel& mip = texture().texels.levels[level];
        return decoded_texel_range(
            texture(), level, static_cast<int>(address_pair(x, mip.width, view_.address.u)[0]),
            static_cast<int>(address_pair(y, mip.height, view_.address.v)[0]), *view_.device);
    };
    if (const auto range = ewa_filter_range(read, view_.address, *view_.device, texel)) return *range;
    return {any_texel<double>(0), any_texel<double>(1), any_texel<double>(2), any_texel<double>(3)};
}

}  // namespace gt
