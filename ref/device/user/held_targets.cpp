#include "device/user/held_targets.hpp"

#include <algorithm>

#include "image/transfer.hpp"

namespace gt::gl {
namespace {

/// GL_FLOAT_32_UNSIGNED_INT_24_8_REV
struct PackedTests {
    float depth;
    std::uint32_t stencil;
};

std::vector<GLenum> formats_of(const std::vector<TargetStorage>& storage) {
    std::vector<GLenum> formats(storage.size());
    std::ranges::transform(storage, formats.begin(), format_of);
    return formats;
}

}  // namespace

GLenum format_of(TargetStorage storage) {
    return std::array<GLenum, storage_names.size()>{
        GL_RGBA32F, GL_RGBA16F,        GL_RGBA8,       GL_SRGB8_ALPHA8, GL_RGB10_A2,
        GL_RGBA16,  GL_R11F_G11F_B10F, GL_RGBA8_SNORM, GL_RGBA16_SNORM, GL_RGB565}
        .at(static_cast<std::size_t>(storage));
}

HeldTargets::HeldTargets(int width, int height, std::vector<TargetStorage> storage, int depth_bits)
    : width_(width),
      height_(height),
      storage_(std::move(storage)),
      depth_(blank_texture(depth_bits == 32 ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8, width, height)),
      target_(width, height, formats_of(storage_), &depth_) {
    glFramebufferTexture(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, depth_.id(), 0);
}

std::size_t HeldTargets::stored_at(std::size_t pixel, bool upright) const {
    const auto width = static_cast<std::size_t>(width_);
    return upright ? (height_ - 1 - pixel / width) * width + pixel % width : pixel;
}

void HeldTargets::store(std::size_t location, const std::array<const Plane*, 4>& planes, bool upright) const {
    std::vector<std::array<float, 4>> values(pixels(), {0, 0, 0, 1});
    for (std::size_t c = 0; c < 4; ++c) {
        const Encoding encoding = encoding_of(storage_[location], c);
        for (std::size_t i = 0; planes[c] != nullptr && i < pixels(); ++i)
            values[stored_at(i, upright)][c] = static_cast<float>(encode_value(encoding, (*planes[c])[i]));
    }
    glBindTexture(GL_TEXTURE_2D, target_.texture(location).texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_, height_, GL_RGBA, GL_FLOAT, values.data());
}

void HeldTargets::store_tests(const Plane& depth, const Plane& stencil, bool upright) const {
    std::vector<PackedTests> values(pixels());
    for (std::size_t i = 0; i < pixels(); ++i)
        values[stored_at(i, upright)] = {depth[i], static_cast<std::uint32_t>(stencil[i])};
    glBindTexture(GL_TEXTURE_2D, depth_.id());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_, height_, GL_DEPTH_STENCIL,
                    GL_FLOAT_32_UNSIGNED_INT_24_8_REV, values.data());
}

std::array<Plane, 4> HeldTargets::read(std::size_t location, bool upright) const {
    const std::vector<std::array<float, 4>> values = target_.read(location);
    std::array<Plane, 4> planes;
    for (std::size_t c = 0; c < 4; ++c) {
        const Encoding encoding = encoding_of(storage_[location], c);
        planes[c].resize(pixels());
        for (std::size_t i = 0; i < pixels(); ++i)
            // A driver gives a code over its greatest to within a few units of a float.
            planes[c][i] = static_cast<float>(
                nearest_stored(decode_value(encoding, values[stored_at(i, upright)][c]), encoding));
    }
    return planes;
}

void HeldTargets::read_tests(Plane& depth, Plane& stencil, bool upright) const {
    std::vector<PackedTests> values(pixels());
    glBindTexture(GL_TEXTURE_2D, depth_.id());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, values.data());
    check_errors("reading depth and stencil");
    depth.resize(pixels());
    stencil.resize(pixels());
    for (std::size_t i = 0; i < pixels(); ++i) {
        depth[i] = values[stored_at(i, upright)].depth;
        stencil[i] = static_cast<float>(values[stored_at(i, upright)].stencil & 255U);
    }
}

}  // namespace gt::gl
