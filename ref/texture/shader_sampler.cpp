#include "texture/shader_sampler.hpp"

#include <algorithm>
#include <cmath>

namespace gt {

ShaderSampler::ShaderSampler(const TextureBinding& binding, const SamplerState& state, bool integer,
                             const Tolerances& device, const TexelSource* source)
    : lanes_(make_lane_sampler(binding, state, integer, device, source)),
      swizzle_(binding.swizzle),
      lod_bias_(state.lod_bias),
      max_lod_(state.mips ? clamp(state.max_lod, 0, 32) : 0),
      log2_anisotropy_(state.anisotropy > 1 ? log2(state.anisotropy) : 0) {
    const bool planes = binding.shape == TextureShape::flat || binding.shape == TextureShape::array;
    const bool bordered = state.address[0] == Address::border || state.address[1] == Address::border;
    const bool linear = state.filter != Filter::point;
    const bool unusual = state.truncates_layer || std::ranges::max(binding.swizzle) > 3 ||
                         std::ranges::any_of(binding.slices, [](const TexturePtr& slice) {
                             return std::isinf(std::ranges::max(slice->high));
                         });
    if (!planes || bordered || unusual || integer || source != nullptr ||
        state.magnify_linear.value_or(linear) != linear)
        return;
    for (const TexturePtr& slice : binding.slices) {
        const TextureView view{slice.get(),  &lanes_->device(), {state.address[0], state.address[1]},
                               state.filter, state.min_lod,     max_lod_};
        plain_.emplace_back(view, Vec2d{1, 1}, state.anisotropy);
        if (binding.shape == TextureShape::flat) break;
    }
}

}  // namespace gt
