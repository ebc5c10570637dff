#pragma once

#include "unreal/project.hpp"

namespace gt::unreal {

/// A material that shows a function. Its inputs become parameters with their preview values, and its outputs
/// feed the pins that their names suggest; failing that, the first is the Base Color.
Asset preview_material(Project& project, Asset function);

}  // namespace gt::unreal
