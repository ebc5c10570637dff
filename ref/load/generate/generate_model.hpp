#pragma once

#include "core/toml/setting.hpp"
#include "load/mesh/model.hpp"

namespace gt {

/// A shape that stands on the origin. Natural ones reach below it, so that they meet sloping ground.
Model generate_model(const Setting& generator);

/// How many triangles generate_model would make.
std::size_t generated_triangles(const Setting& generator);

}  // namespace gt
