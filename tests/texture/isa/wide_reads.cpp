#ifndef __AVX512F__

#include "../wide_reads.hpp"

#include "core/math/pack.hpp"

namespace gt {
namespace {

template <class Real>
FourReads<SingleOf<Real>> read_packed(const ShaderSampler& sampler, const ReadOptions& options,
                                      const FourQueries<SingleOf<Real>>& queries) {
    const auto packed = [&](const auto& member) {
        return join<Real>({member(queries[0]), member(queries[1]), member(queries[2]), member(queries[3])});
    };
    TextureQuery<Real> query{};
    for (std::size_t k = 0; k < 4; ++k) query.at[k] = packed([k](const auto& q) { return q.at[k]; });
    for (std::size_t k = 0; k < 3; ++k) {
        query.ddx[k] = packed([k](const auto& q) { return q.ddx[k]; });
        query.ddy[k] = packed([k](const auto& q) { return q.ddy[k]; });
    }
    query.lod = packed([](const auto& q) { return q.lod; });
    const std::array<Real, 4> value = sampler.read(options, query);
    FourReads<SingleOf<Real>> reads{};
    for (std::size_t c = 0; c < 4; ++c) {
        for (std::size_t lane = 0; lane < 4; ++lane) reads[lane][c] = split(value[c])[lane];
    }
    return reads;
}

}  // namespace

FourReads<double> read_avx2(const ShaderSampler& sampler, const ReadOptions& options,
                            const FourQueries<double>& queries) {
    return read_packed<Pack>(sampler, options, queries);
}

FourReads<Interval<double>> read_avx2(const ShaderSampler& sampler, const ReadOptions& options,
                                      const FourQueries<Interval<double>>& queries) {
    return read_packed<Interval<Pack>>(sampler, options, queries);
}

}  // namespace gt

#endif
