#pragma once

#include <functional>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "scene/scene.hpp"
#include "support/dice.hpp"

namespace gt::trials {

enum class Group { correct, fault, capture_mistake, parameter, pair, foreign };

/// One capture to make, and the truth about it.
struct Trial {
    Group group;
    std::string row;                    // Of the table.
    std::vector<std::string> causes;    // None for a correct capture, or for a change that has no name.
    Scene drawn;                        // What the device is given.
    std::function<void(Image&)> spoil;  // What befalls the capture afterwards, if anything.
    std::vector<double> value;          // Of a mistyped parameter.
};

std::vector<Trial> plan_trials(const Scene& scene, Dice& dice);

}  // namespace gt::trials
