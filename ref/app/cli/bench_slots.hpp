#pragma once

#include <algorithm>
#include <optional>

#include "judge/golden/stored_programs.hpp"

namespace gt::cli {

/// The instruction slots of the scene's longest pixel shader, among those whose bytecode has a count.
inline std::optional<int> most_slots(const Scene& scene) {
    std::optional<int> most;
    for (const ShaderPasses& passes : programs_of(scene)) {
        for (const ShaderPass& pass : passes) {
            if (const auto& counts = pass.pixel->counts) most = std::max(most.value_or(0), counts->slots);
        }
    }
    return most;
}

}  // namespace gt::cli
