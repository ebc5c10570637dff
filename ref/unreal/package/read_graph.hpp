#pragma once

#include <optional>

#include "unreal/package/object.hpp"

namespace gt::unreal {

/// The package's expressions and comments. `material` becomes the result node. Throws Damage.
Graph read_graph(const Package& package, ObjectReader& reader, std::optional<Object> material);

}  // namespace gt::unreal
