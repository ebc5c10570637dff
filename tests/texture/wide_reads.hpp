#pragma once

#include "texture/shader_sampler.hpp"

namespace gt {

template <class Single>
using FourQueries = std::array<TextureQuery<Single>, 4>;
template <class Single>
using FourReads = std::array<std::array<Single, 4>, 4>;

/// The four queries as one read of packs.
FourReads<double> read_avx2(const ShaderSampler& sampler, const ReadOptions& options,
                            const FourQueries<double>& queries);
FourReads<Interval<double>> read_avx2(const ShaderSampler& sampler, const ReadOptions& options,
                                      const FourQueries<Interval<double>>& queries);

}  // namespace gt
