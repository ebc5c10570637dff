#include "unreal/circuit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/files.hpp"
#include "unreal/circuit_plan.hpp"
#include "unreal/limits.hpp"
#include "unreal/node_classes.hpp"

namespace gt::unreal {
namespace {

constexpr int in_progress = -1;

}  // namespace

const Link* Step::input(std::string_view pin) const {
    for (const auto member : {&Pin::name, &Pin::label})
        for (const Link& link : inputs)
            if (link.pin && link.pin->*member == pin) return &link;
    return nullptr;
}

Circuit::Circuit(Project& project, Material material, Drawing drawing)
    : project_(project),
      material_(std::move(material)),
      drawing_(drawing),
      scopes_{{.asset = material_.base}} {}

std::optional<Link> Circuit::result(std::string_view attribute) {
    const Node* node = material_.base->graph.result();
    if (!node) return std::nullopt;
    if (node->properties.flag("bUseMaterialAttributes"))
        return follow({0, node}, "MaterialAttributes", attribute);
    return follow({0, node}, attribute);
}

std::optional<Link> Circuit::follow(Place place, std::string_view pin, std::string_view attribute) {
    const Pin* wired = place.node->wired(pin);
    if (!wired) return std::nullopt;
    return Link{wired, step_for(Planner(*this).source_of(place.scope, *wired, attribute))};
}

std::vector<Place> Circuit::find_all(std::string_view type) {
    std::vector<Place> places;
    std::set<const Asset*> searched{material_.base};
    for (std::vector<int> open{0}; !open.empty();) {
        const int scope = open.back();
        open.pop_back();
        for (const Node& node : scopes_[scope].asset->graph.nodes) {
            if (node.type == type) places.push_back({scope, &node});
            if (node.type != "MaterialFunctionCall") continue;
            const Asset* function =
                project_.find(node.properties.reference("MaterialFunction"), *scopes_[scope].asset).asset;
            if (function == nullptr || !searched.insert(function).second) continue;
            if (const auto inner = enter({scope, &node})) open.push_back(*inner);
        }
    }
    return places;
}

int Circuit::origin(int step) const {
    while (steps_[step].kind == StepKind::pass) step = steps_[step].inputs[0].step;
    return step;
}

std::string Circuit::node_path(Place place) const {
    std::string path = place.node->name;
    for (int scope = place.scope; scope != 0; scope = scopes_[scope].parent)
        path.insert(0, scopes_[scope].call->name + "/");
    return path;
}

void Circuit::fail(Place place, std::string_view problem) const {
    throw InputError(fmt::format("{}: \"{}\" ({}) in {} {}", to_utf8(material_.asset->file),
                                 node_title(*place.node), place.node->name, scopes_[place.scope].asset->name,
                                 problem));
}

/// With a stack of its own, since a chain of nodes may be longer than the thread's is deep.
int Circuit::step_for(const Request& request) {
    struct Pending {
        Request request;
        Plan plan;
        std::vector<Link> links;
    };
    std::vector<Pending> stack;
    const auto visit = [&](const Request& next) -> std::optional<int> {
        const Place place{next.scope, next.node};
        const auto [entry, is_new] = known_.emplace(next.key(), in_progress);
        if (!is_new && entry->second == in_progress)
            fail(place, "feeds itself through a cycle of wires; break one");
        if (!is_new) return entry->second;
        if (std::ssize(known_) > limit::steps)
            fail(place,
                 fmt::format("is past the limit of {} values, with every function opened", limit::steps));
        stack.push_back({next, Planner(*this).plan(next)});
        return std::nullopt;
    };
    std::optional<int> done = visit(request);
    while (!stack.empty()) {
        Pending& top = stack.back();
        if (done) top.links.push_back({top.plan.inputs[top.links.size()].pin, *done});
        if (top.links.size() < top.plan.inputs.size()) {
            done = visit(Request(top.plan.inputs[top.links.size()].source));
            continue;
        }
        done = known_[top.request.key()] = static_cast<int>(steps_.size());
        steps_.push_back({top.plan.kind, top.request.scope, top.request.node, top.request.output,
                          top.plan.attribute.empty() ? top.request.attribute : top.plan.attribute,
                          std::move(top.links)});
        stack.pop_back();
    }
    return *done;
}

std::optional<int> Circuit::enter(Place call) {
    const auto [entry, is_new] = calls_.emplace(std::pair(call.scope, call.node), std::nullopt);
    if (!is_new) return entry->second;
    const Asset& caller = *scopes_[call.scope].asset;
    Found found = project_.find(call.node->properties.reference("MaterialFunction"), caller);
    if (found.asset && (found.asset->kind != AssetKind::function || !found.asset->parent.empty()))
        found = {.problem = fmt::format("{} is a {}, which is not opened", found.asset->name,
                                        found.asset->class_name)};
    if (!found.asset) {
        const std::string message = fmt::format("a function that {} calls: {}", caller.name, found.problem);
        if (!found.is_epics && std::ranges::find(missing_, message) == missing_.end())
            missing_.push_back(message);
        return std::nullopt;
    }
    int depth = 0;
    for (int scope = call.scope; scope >= 0; scope = scopes_[scope].parent, ++depth)
        if (scopes_[scope].asset == found.asset)
            fail(call, "calls itself through a cycle of functions; remove one call");
    if (depth > limit::depth || std::ssize(scopes_) > limit::calls)
        fail(call, fmt::format("is past the limit of {} calls, {} deep", limit::calls, limit::depth));
    scopes_.push_back({found.asset, call.scope, call.node});
    return entry->second = static_cast<int>(scopes_.size()) - 1;
}

}  // namespace gt::unreal
