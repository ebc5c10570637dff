#pragma once

#include <string>
#include <vector>

#include "load/assets.hpp"

namespace gt {

/// Some columns of a draw's vertices.
struct DrawAttribute {
    std::string name;
    int location = -1;
    int size = 1;
    int first = 0;
};

/// By location if both have one, and else by name. Null if none feeds the input.
const DrawAttribute* feeding_attribute(const std::vector<DrawAttribute>& attributes,
                                       const VaryingDeclaration& input);

/// Reads a scene of `[[draw]]` tables and their `[target]`.
void read_draws(const Setting& root, const LoadOptions& options, Assets& assets, Scene& scene);

}  // namespace gt
