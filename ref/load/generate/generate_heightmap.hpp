#pragma once

#include "core/toml/setting.hpp"
#include "load/generate/field.hpp"

namespace gt {

/// Square, spanning 0 to 1.
Field generate_heightmap(const Setting& generator);

}  // namespace gt
