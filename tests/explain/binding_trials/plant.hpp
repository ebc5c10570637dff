#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/scene.hpp"
#include "support/dice.hpp"

namespace gt::trials {

struct PlantedBinding {
    std::string cause;
    std::vector<std::string> subjects;
    std::string detail;
    Scene drawn;  // What the device is given.
};

/// The terrain's, or else the first mesh's.
ShaderPasses& passes_of(Scene& scene);

/// One wrong binding in the scene's shader, written apart from the code that has to find it.
/// Empty if the throw picks a fault that the shader has no place for.
std::optional<PlantedBinding> plant_binding(const Scene& scene, Dice& dice);

}  // namespace gt::trials
