#include "shader/program/state.hpp"

#include <algorithm>

namespace gt::shader {

/// It covers `span` cells from `first`. One of `fan` cells holds values, and any other holds parts.
struct Cells::Node {
    static constexpr Cell fan = 16;
    using Link = std::shared_ptr<Node>;

    std::array<Link, fan> parts;
    std::array<Register, fan> values;

    Node() { values.fill(empty); }

    static Node& own(Link& node) {
        if (node.use_count() != 1) node = node ? std::make_shared<Node>(*node) : std::make_shared<Node>();
        return *node;
    }

    static void clear(Link& node, Cell first, Cell span, Cell from, Cell to) {
        if (!node || to <= first || from >= first + span) return;
        if (from <= first && to >= first + span) return node.reset();
        Node& changed = own(node);
        for (Cell i = 0; i < fan; ++i) {
            if (span > fan) {
                clear(changed.parts[i], first + i * (span / fan), span / fan, from, to);
            } else if (first + i >= from && first + i < to) {
                changed.values[i] = empty;
            }
        }
    }

    static void compare(const Node* ours, const Node* theirs, Cell first, Cell span,
                        const std::function<void(Cell, Register, Register)>& visit) {
        for (Cell i = 0; ours != nullptr && ours != theirs && i < fan; ++i) {
            const Register other = theirs == nullptr ? empty : theirs->values[i];
            if (span > fan) {
                compare(ours->parts[i].get(), theirs == nullptr ? nullptr : theirs->parts[i].get(),
                        first + i * (span / fan), span / fan, visit);
            } else if (ours->values[i] != empty && ours->values[i] != other) {
                visit(first + i, ours->values[i], other);
            }
        }
    }
};

Register Cells::operator[](Cell cell) const {
    const Node* node = root_.get();
    for (Cell span = count / Node::fan; span > 1 && node != nullptr; span /= Node::fan)
        node = node->parts[cell / span % Node::fan].get();
    return node == nullptr ? empty : node->values[cell % Node::fan];
}

void Cells::set(Cell cell, Register value) {
    if ((*this)[cell] == value) return;
    Node* node = &Node::own(root_);
    for (Cell span = count / Node::fan; span > 1; span /= Node::fan)
        node = &Node::own(node->parts[cell / span % Node::fan]);
    node->values[cell % Node::fan] = value;
}

void Cells::clear(Cell first, Cell end) {
    if (first < end) Node::clear(root_, 0, count, first, end);
}

void Cells::compare(const Cells& other, const std::function<void(Cell, Register, Register)>& visit) const {
    Node::compare(root_.get(), other.root_.get(), 0, count, visit);
}

namespace {

Register common_guard(const Builder& builder, Register a, Register b) {
    while (a != b) {
        if (builder.depth(a) < builder.depth(b)) std::swap(a, b);
        a = builder.outer(a);
    }
    return a;
}

/// What must hold, where `outer` does, for `inner` to.
Register condition_between(Builder& builder, Register outer, Register inner) {
    Register condition = always;
    for (; inner != outer; inner = builder.outer(inner))
        condition = builder.both(builder[inner].operands[1], condition);
    return condition;
}

State joined(Builder& builder, const State& first, const State& second) {
    const Register common = builder.guard = common_guard(builder, first.guard, second.guard);
    const Register takes_first = condition_between(builder, common, first.guard);
    const Register takes_second = condition_between(builder, common, second.guard);
    Cells cells = second.cells;
    first.cells.compare(second.cells, [&](Cell cell, Register ours, Register theirs) {
        cells.set(cell, theirs == Cells::empty ? ours : builder.select(takes_first, ours, theirs));
    });
    return {builder.narrowed(common, builder.either(takes_first, takes_second)), std::move(cells)};
}

}  // namespace

State join_ways(Builder& builder, std::vector<State> states) {
    // Ways are listed as they were walked, so the two that parted last stand side by side.
    std::vector<std::pair<State, std::uint32_t>>
        waiting;  // Each with the depth at which the next parts from it.
    State way;
    for (std::size_t i = 0; i < states.size(); ++i) {
        const bool last = i + 1 == states.size();
        const std::uint32_t parts =
            last ? 0 : builder.depth(common_guard(builder, states[i].guard, states[i + 1].guard));
        way = std::move(states[i]);
        for (; !waiting.empty() && (last || waiting.back().second > parts); waiting.pop_back())
            way = joined(builder, waiting.back().first, way);
        if (!last) waiting.emplace_back(way, parts);
    }
    return way;
}

}  // namespace gt::shader
