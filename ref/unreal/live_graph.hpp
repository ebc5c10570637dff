#pragma once

#include <set>
#include <string>

#include "unreal/asset.hpp"

namespace gt::unreal {

/// What of an asset can reach a pixel, whichever way its switches are set.
struct LiveGraph {
    std::set<std::string> nodes;  // By name.

    /// Equal for two assets that differ only in their nodes' names, reroutes, dead nodes and descriptions.
    std::string form;
};

LiveGraph live_graph(const Asset& asset);

}  // namespace gt::unreal
