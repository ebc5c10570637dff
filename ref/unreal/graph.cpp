#include "unreal/graph.hpp"

#include <algorithm>

namespace gt::unreal {

const Pin* Node::wired(std::string_view pin) const {
    const auto found = std::ranges::find(pins, pin, &Pin::name);
    return found == pins.end() || found->wire.node < 0 ? nullptr : &*found;
}

const Node* Graph::result() const {
    return !nodes.empty() && nodes.back().type == result_node ? &nodes.back() : nullptr;
}

int Graph::expression_count() const { return static_cast<int>(nodes.size()) - (result() ? 1 : 0); }

}  // namespace gt::unreal
