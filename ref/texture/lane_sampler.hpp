#pragma once

#include <memory>

#include "texture/binding.hpp"
#include "texture/texture_query.hpp"

namespace gt {

/// Any read of any texture, for one pixel. ShaderSampler falls back on this.
class LaneSampler {
public:
    using Range = Interval<double>;

    explicit LaneSampler(const Tolerances& device) : device_(device) {}
    virtual ~LaneSampler() = default;

    const Tolerances& device() const { return device_; }

    virtual std::array<double, 4> read(const ReadOptions& options,
                                       const TextureQuery<double>& query) const = 0;
    virtual std::array<Range, 4> read(const ReadOptions& options, const TextureQuery<Range>& query) const = 0;
    virtual std::array<double, 2> query_lod(const TextureQuery<double>& query) const = 0;
    virtual std::array<Range, 2> query_lod(const TextureQuery<Range>& query) const = 0;
    virtual std::array<int, 4> size(int level) const = 0;

    /// The device applies its anisotropic filter even to a level that the shader names.
    virtual bool filters_named_levels() const = 0;

private:
    Tolerances device_;
};

std::shared_ptr<const LaneSampler> make_lane_sampler(const TextureBinding& binding, const SamplerState& state,
                                                     bool integer, const Tolerances& device,
                                                     const TexelSource* source);

}  // namespace gt
