#pragma once

#include <optional>
#include <string>

#include "judge/judge.hpp"

namespace gt {

/// Both start in lower case and have no full stop.
struct Misreading {
    std::string symptom;
    std::string fix;
};

/// For a failed capture: the fewest assumptions about its file that, reversed, put a sample of its pixels
/// inside their bounds. An engine's usual output breaks several at once. No verdict rests on this.
std::optional<Misreading> find_misreading(const Scene& scene, const Image& reference, const Image& capture,
                                          const Judgement& judgement, const Tolerances& tolerances,
                                          bool simd);

}  // namespace gt
