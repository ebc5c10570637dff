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

std::string listed(const std::vector<std::string>& names, std::size_t most) {
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i + 1 == most && names.size() > most)
            return fmt::format("{} and {} more", text, names.size() - i);
        text += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + names[i];
    }
    return text;
}

}  // namespace gt::wiring
