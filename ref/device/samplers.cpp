#include "device/samplers.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/error.hpp"

namespace gt::gl {
namespace {

struct SamplerFamily {
    GLenum target;
    std::array<GLenum, 4> types;  // In the order of Reads.
};

constexpr auto sampler_families = std::to_array<SamplerFamily>({
    {GL_TEXTURE_1D, {GL_SAMPLER_1D, GL_INT_SAMPLER_1D, GL_UNSIGNED_INT_SAMPLER_1D, GL_SAMPLER_1D_SHADOW}},
    {GL_TEXTURE_2D, {GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D, GL_SAMPLER_2D_SHADOW}},
    {GL_TEXTURE_3D, {GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D}},
    {GL_TEXTURE_RECTANGLE,
     {GL_SAMPLER_2D_RECT, GL_INT_SAMPLER_2D_RECT, GL_UNSIGNED_INT_SAMPLER_2D_RECT,
      GL_SAMPLER_2D_RECT_SHADOW}},
    {GL_TEXTURE_CUBE_MAP,
     {GL_SAMPLER_CUBE, GL_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE, GL_SAMPLER_CUBE_SHADOW}},
    {GL_TEXTURE_1D_ARRAY,
     {GL_SAMPLER_1D_ARRAY, GL_INT_SAMPLER_1D_ARRAY, GL_UNSIGNED_INT_SAMPLER_1D_ARRAY,
      GL_SAMPLER_1D_ARRAY_SHADOW}},
    {GL_TEXTURE_2D_ARRAY,
     {GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY,
      GL_SAMPLER_2D_ARRAY_SHADOW}},
    {GL_TEXTURE_CUBE_MAP_ARRAY,
     {GL_SAMPLER_CUBE_MAP_ARRAY, GL_INT_SAMPLER_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY,
      GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW}},
});

/// OpenGL has one switch for all samplers, which overrides each one's own.
void set_seamless(const Object& sampler, bool seamless) {
    if (epoxy_has_gl_extension("GL_ARB_seamless_cubemap_per_texture")) {
        glDisable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
        glSamplerParameteri(sampler.id(), GL_TEXTURE_CUBE_MAP_SEAMLESS, seamless ? GL_TRUE : GL_FALSE);
    } else if (seamless) {
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    } else {
        throw InputError(
            "this OpenGL device lacks ARB_seamless_cubemap_per_texture, which seamless = false needs");
    }
}

}  // namespace

std::optional<SamplerType> sampler_type(GLenum uniform_type) {
    for (const auto& [target, types] : sampler_families) {
        const auto* const found = std::ranges::find(types, uniform_type);
        if (found != types.end())
            return SamplerType{target, static_cast<SamplerType::Reads>(found - types.begin())};
    }
    return std::nullopt;
}

Object make_sampler(Filter filter, GLenum address, int anisotropy) {
    Object sampler(Kind::sampler);
    GLint minify = GL_LINEAR_MIPMAP_LINEAR;
    if (filter == Filter::bilinear) minify = GL_LINEAR_MIPMAP_NEAREST;
    if (filter == Filter::point) minify = GL_NEAREST_MIPMAP_NEAREST;
    glSamplerParameteri(sampler.id(), GL_TEXTURE_MIN_FILTER, minify);
    glSamplerParameteri(sampler.id(), GL_TEXTURE_MAG_FILTER,
                        filter == Filter::point ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler.id(), GL_TEXTURE_WRAP_S, static_cast<GLint>(address));
    glSamplerParameteri(sampler.id(), GL_TEXTURE_WRAP_T, static_cast<GLint>(address));
    if (anisotropy > 1) {
        if (!epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
            throw InputError(
                "this OpenGL device has no anisotropic filtering; set the scene's anisotropy to 1");
        }
        glSamplerParameteri(sampler.id(), GL_TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
    }
    return sampler;
}

Object make_sampler(const TextureBinding& binding, SamplerType type) {
    const SamplerState& state = binding.sampler;
    // A filter would only round a constant.
    const bool one_value = binding.slices.size() == 1 && binding.slices[0]->is_constant();
    const bool bordered = std::ranges::count(state.address, Address::border) > 0;
    const bool unfiltered = type.reads == SamplerType::Reads::integer ||
                            type.reads == SamplerType::Reads::natural || (one_value && !bordered);
    const Filter filter = unfiltered ? Filter::point : state.filter;
    Object sampler = make_sampler(filter, GL_REPEAT, unfiltered ? 1 : state.anisotropy);
    const auto set = [&](GLenum name, GLenum value) {
        glSamplerParameteri(sampler.id(), name, static_cast<GLint>(value));
    };

    if (!state.mips || one_value || type.target == GL_TEXTURE_RECTANGLE)
        set(GL_TEXTURE_MIN_FILTER, filter == Filter::point ? GL_NEAREST : GL_LINEAR);
    if (state.magnify_linear && !unfiltered)
        set(GL_TEXTURE_MAG_FILTER, *state.magnify_linear ? GL_LINEAR : GL_NEAREST);

    if (type.target == GL_TEXTURE_CUBE_MAP || type.target == GL_TEXTURE_CUBE_MAP_ARRAY)
        set_seamless(sampler, state.seamless);

    constexpr std::array<GLenum, 3> axes{GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    constexpr std::array<GLenum, 4> addresses{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT,
                                              GL_CLAMP_TO_BORDER};
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        set(axes[axis], addresses.at(static_cast<std::size_t>(state.address[axis])));
    const Texel outside = border_as_read(binding, state.border);
    if (type.reads == SamplerType::Reads::integer || type.reads == SamplerType::Reads::natural) {
        std::array<GLint, 4> border{};
        std::ranges::transform(outside, border.begin(), [](double v) { return static_cast<GLint>(v); });
        glSamplerParameterIiv(sampler.id(), GL_TEXTURE_BORDER_COLOR, border.data());
    } else {
        const std::vector<float> border(outside.begin(), outside.end());
        glSamplerParameterfv(sampler.id(), GL_TEXTURE_BORDER_COLOR, border.data());
    }

    glSamplerParameterf(sampler.id(), GL_TEXTURE_LOD_BIAS, static_cast<float>(state.lod_bias));
    glSamplerParameterf(sampler.id(), GL_TEXTURE_MIN_LOD, static_cast<float>(state.min_lod));
    glSamplerParameterf(sampler.id(), GL_TEXTURE_MAX_LOD, static_cast<float>(state.max_lod));
    if (unfiltered && !state.mips) {  // llvmpipe reads an integer texture's levels whatever its filter.
        glSamplerParameterf(sampler.id(), GL_TEXTURE_MIN_LOD, 0);
        glSamplerParameterf(sampler.id(), GL_TEXTURE_MAX_LOD, 0);
    }
    if (type.reads == SamplerType::Reads::depth) {
        set(GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        set(GL_TEXTURE_COMPARE_FUNC, GL_NEVER + static_cast<GLenum>(state.comparison));  // The orders agree.
    }
    return sampler;
}

}  // namespace gt::gl
