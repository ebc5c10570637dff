#include "shader/compile/hlsl/samplers.hpp"

namespace gt::hlsl {

Shape SamplerShapes::shape_of(const Token* origin, Shape guess) const {
    const auto found = shapes_.find(origin);
    return found == shapes_.end() ? guess : found->second;
}

bool SamplerShapes::use(const Type& sampler, Shape shape) {
    if (settled_ || !sampler.open) return sampler.shape == shape;
    uses_.emplace_back(sampler.origin, shape);
    wrong_ = wrong_ || sampler.shape != shape;
    return true;
}

bool SamplerShapes::join(const Type& a, const Type& b) {
    if (a.kind != Type::Kind::sampler) return true;
    if (settled_ || !a.open || !b.open) return a.open ? use(a, b.shape) : use(b, a.shape);
    joined_.emplace(a.origin, b.origin);
    joined_.emplace(b.origin, a.origin);
    guesses_.emplace_back(a.origin, a.shape);
    wrong_ = wrong_ || a.shape != b.shape;
    return true;
}

bool SamplerShapes::settle() {
    uses_.insert(uses_.end(), guesses_.begin(), guesses_.end());
    for (const auto& [start, shape] : uses_) {
        for (std::vector pending{start}; !pending.empty();) {
            const Token* origin = pending.back();
            pending.pop_back();
            if (!shapes_.try_emplace(origin, shape).second) continue;
            for (auto [other, end] = joined_.equal_range(origin); other != end; ++other)
                pending.push_back(other->second);
        }
    }
    settled_ = true;
    return wrong_;
}

}  // namespace gt::hlsl
