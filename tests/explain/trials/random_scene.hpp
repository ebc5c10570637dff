#pragma once

#include <string>

#include "support/dice.hpp"

namespace gt::trials {

enum class SceneKind { landscape_with_meshes, terrain400, terrain400_with_meshes };

/// A scene file with generated assets: its land, materials, meshes, parameters, sun and camera by chance.
std::string random_scene(SceneKind kind, Dice& dice);

}  // namespace gt::trials
