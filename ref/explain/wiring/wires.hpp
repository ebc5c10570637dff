#pragma once

#include <map>
#include <string>

#include "explain/wiring/flow.hpp"

namespace gt::wiring {

/// By the path of each node in use, the space on each of its pins that is.
using LiveWires = std::map<std::string, std::map<std::string, Space>>;

/// `pages` is the space of the normal that it reads from an RVT.
LiveWires live_wires(unreal::Project& project, const unreal::Material& material, Space pages);

}  // namespace gt::wiring
