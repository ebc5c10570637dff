#include "explain/wiring/finding.hpp"

#include <fmt/core.h>

#include "unreal/node_classes.hpp"

namespace gt::wiring {

Spot::Spot(const unreal::Circuit& circuit, unreal::Place place)
    : name(place.node->name),
      title(unreal::node_title(*place.node)),
      owner(circuit.scopes()[place.scope].asset->name),
      path(circuit.node_path(place)) {}

Spot::Spot(const unreal::Circuit& circuit, int step)
    : Spot(circuit, {circuit.steps()[step].scope, circuit.steps()[step].node}) {}

std::string Spot::text() const { return fmt::format("\"{}\" in {}", title, owner); }

std::string Finding::place() const {
    return fmt::format("\"{}\" ({}) in {}", nodes[0].title, nodes[0].name, nodes[0].owner);
}

}  // namespace gt::wiring
