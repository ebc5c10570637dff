#include "unreal/live_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "unreal/asset_text.hpp"
#include "unreal/node_classes.hpp"

namespace gt::unreal {
namespace {

/// The material, a function's outputs, and those to which no wire leads, such as the RVT's and the grass's.
bool is_sink(const Node& node) {
    return node.type == result_node || node.type.ends_with("Output") || node.type.ends_with("Outputs");
}

bool is_reroute(const Node& node) { return node.type == "Reroute" || node.type.starts_with("NamedReroute"); }

bool counts(const Node& node, const Pin& pin) {
    return pin.wire.node >= 0 &&
           (node.type != result_node ||
            node.properties.flag("bUseMaterialAttributes") == (pin.name == "MaterialAttributes"));
}

std::string values_form(const std::vector<Fact>& facts) {
    std::string form;
    for (const Fact& fact : facts)
        if (!fact.is_wire && !fact.is_cosmetic) form += fmt::format("{}={}\n", fact.subject, fact.text);
    return form;
}

/// Numbers the nodes in the order in which a walk from the sinks meets them.
class LiveWalk {
public:
    explicit LiveWalk(const Asset& asset) : asset_(asset), nodes_(asset.graph.nodes) {
        for (const AssetPart& part : asset_parts(asset)) values_[part.name] = values_form(part.facts);
        live_.form = values_["Settings"] + values_["Parameters"];
    }

    LiveGraph walk() {
        start_from(is_sink);
        // Unreal may take a parameter's default from a dead node of the same name.
        std::map<std::string, std::string> defaults;
        const auto name_of = [](const Node& node) {
            return lower_case(node.properties.text("ParameterName"));
        };
        const auto default_of = [](const Node& node) {
            const auto found = node.properties.values.find("DefaultValue");
            return found == node.properties.values.end() ? "" : value_text(found->second);
        };
        for (const int i : order_)
            if (parameter_kind(nodes_[i])) defaults.emplace(name_of(nodes_[i]), default_of(nodes_[i]));
        start_from([&](const Node& node) {
            const auto live = defaults.find(name_of(node));
            return live != defaults.end() && live->second != default_of(node);
        });
        return std::move(live_);
    }

private:
    void start_from(const auto& wanted) {
        std::vector<int> starts;
        for (int i = 0; i < std::ssize(nodes_); ++i)
            if (wanted(nodes_[i])) starts.push_back(i);
        std::ranges::stable_sort(starts, {},
                                 [&](int i) { return std::tie(nodes_[i].type, values_[nodes_[i].name]); });
        std::size_t next = order_.size();
        for (const int i : starts) number(i);
        while (next < order_.size()) describe(nodes_[order_[next++]]);
    }

    int number(int node) {
        const auto [entry, is_new] = numbers_.emplace(node, static_cast<int>(order_.size()));
        if (is_new) order_.push_back(node);
        return entry->second;
    }

    /// A chain is followed once, however many wires leave it. A cycle ends unwired.
    Wire past_reroutes(Wire wire) {
        std::vector<int> chain;
        while (wire.node >= 0 && is_reroute(nodes_[wire.node]) && wire.mask.empty()) {
            const auto [end, is_new] = ends_.emplace(wire.node, Wire{});
            if (!is_new) {
                wire = end->second;
                break;
            }
            chain.push_back(wire.node);
            live_.nodes.insert(nodes_[wire.node].name);
            const Pin* input = nodes_[wire.node].wired("Input");
            wire = input ? input->wire : Wire{};
        }
        for (const int reroute : chain) ends_[reroute] = wire;
        return wire;
    }

    void describe(const Node& node) {
        live_.nodes.insert(node.name);
        live_.form += fmt::format("{}\n{}", node.type, values_[node.name]);
        std::multimap<std::string, const Pin*> pins;
        for (const Pin& pin : node.pins)
            if (counts(node, pin)) pins.emplace(pin.label, &pin);
        for (const auto& [label, pin] : pins) {
            const Wire wire = past_reroutes(pin->wire);
            if (wire.node < 0) continue;
            const std::string output = output_name(asset_, nodes_[wire.node], wire.output);
            live_.form += fmt::format("{}<{} {} {}\n", label, number(wire.node),
                                      output.empty() ? std::to_string(wire.output) : output, wire.mask);
        }
    }

    const Asset& asset_;
    const std::vector<Node>& nodes_;
    std::map<std::string, std::string> values_;
    std::map<int, int> numbers_;
    std::map<int, Wire> ends_;
    std::vector<int> order_;
    LiveGraph live_;
};

}  // namespace

LiveGraph live_graph(const Asset& asset) { return LiveWalk(asset).walk(); }

}  // namespace gt::unreal
