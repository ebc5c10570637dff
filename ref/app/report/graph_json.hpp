#pragma once

#include <functional>
#include <string>

#include "core/json.hpp"
#include "judge/compare/parts.hpp"
#include "unreal/asset.hpp"

namespace gt {

/// For web/graph.js: {name, comments, nodes}. A node has its name, title, kind and position; its wired
/// `inputs` as {pin, label, from, output, order}; its `values`; and the one `setting` to show beside it.
/// `callee` gives what a call `calls`, or nothing.
Json graph_json(const unreal::Asset& asset,
                const std::function<std::string(const unreal::Node&)>& callee = {});

/// For web/report_graph.js: {before, after, states}.
std::string graph_changes_json(const unreal::Asset& before, const unreal::Asset& after,
                               const PartsDiff& diff);

}  // namespace gt
