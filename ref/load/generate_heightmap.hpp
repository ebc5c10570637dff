#pragma once

#include "load/field.hpp"
#include "load/setting.hpp"

namespace gt {

/// Square, spanning 0 to 1.
Field generate_heightmap(const Setting& generator);

}  // namespace gt
