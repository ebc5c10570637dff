#include "shader/program/state.hpp"

#include <algorithm>

namespace gt::shader {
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

void choose(Builder& builder, Register condition, const State& taken, State& otherwise) {
    for (const auto& [id, value] : taken.variables) {
        const auto [other, added] = otherwise.variables.try_emplace(id, value);
        if (added || other->second == value) continue;
        Value chosen = *other->second;
        for (std::size_t i = 0; i < chosen.size(); ++i)
            chosen[i] = builder.select(condition, (*value)[i], chosen[i]);
        otherwise.set(id, std::move(chosen));
    }
}

}  // namespace

State join_ways(Builder& builder, std::vector<State> states) {
    // Ways are listed as they were walked, so the two that parted last stand side by side.
    const auto parting = [&](std::size_t i) {
        return common_guard(builder, states[i].guard, states[i + 1].guard);
    };
    std::vector<std::uint32_t> depths;
    for (std::size_t i = 0; i + 1 < states.size(); ++i) depths.push_back(builder.depth(parting(i)));
    while (!depths.empty()) {
        const auto i = static_cast<std::size_t>(std::max_element(depths.rbegin(), depths.rend()).base() -
                                                depths.begin() - 1);
        const Register common = parting(i);
        builder.guard = common;
        const Register first = condition_between(builder, common, states[i].guard);
        const Register second = condition_between(builder, common, states[i + 1].guard);
        choose(builder, first, states[i], states[i + 1]);
        states[i + 1].guard = builder.narrowed(common, builder.either(first, second));
        states.erase(states.begin() + static_cast<std::ptrdiff_t>(i));
        depths.erase(depths.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return std::move(states[0]);
}

}  // namespace gt::shader
