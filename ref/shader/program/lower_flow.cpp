#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "shader/program/limits.hpp"
#include "shader/program/lowering.hpp"

namespace gt::shader {

void Lowering::open(Id label) {
    if (targets_.size() > limits::flow_nesting)
        builder_.fail(
            fmt::format("branches, loops and calls may nest at most {} deep", limits::flow_nesting));
    targets_.push_back({label, state_.guard});
}

/// Joins the ways that reached the innermost target. False if none did.
bool Lowering::close() {
    Target target = std::move(targets_.back());
    targets_.pop_back();
    if (target.arrivals.empty()) return false;
    state_ = join_ways(builder_, std::move(target.arrivals));
    if (!target.bypassed) state_.guard = target.guard;
    builder_.guard = state_.guard;
    return true;
}

/// If the label is a target, the current way ends there.
bool Lowering::arrive(Id label) {
    const auto target =
        std::find_if(targets_.rbegin(), targets_.rend(), [&](const Target& t) { return t.label == label; });
    if (target == targets_.rend()) return false;
    for (auto inner = targets_.rbegin(); inner != target; ++inner) inner->bypassed = true;
    target->arrivals.push_back(std::move(state_));
    state_ = {};
    return true;
}

/// All of a block's OpPhi take their values at once.
void Lowering::take_edge(Id from, Id to) {
    std::vector<std::pair<Id, Value>> taken;
    for (const Statement& phi : spirv_.blocks.at(to).body) {
        if (phi.op != spv::OpPhi) break;
        value_types_[phi.result] = phi.type;
        for (std::size_t i = 0; i < phi.operands.size(); i += 2) {
            if (phi.operands[i + 1] == from) taken.emplace_back(phi.result, value(phi.operands[i]));
        }
    }
    for (const auto& [id, chosen] : taken) hold(id, chosen);
}

/// Follows the current way, and those that part from it, until each reaches a target.
void Lowering::flow(Id label, bool heads_iteration) {
    for (;; heads_iteration = false) {
        if (!heads_iteration && arrive(label)) return;
        const Block& block = spirv_.blocks.at(label);
        if (!heads_iteration && block.next_iteration != 0) {
            if (!lower_loop(label)) return;
            label = block.merge;
            continue;
        }
        for (const Statement& statement : block.body) execute(statement);
        builder_.place = block.exit.place;
        builder_.guard = state_.guard;
        if (options_.lines && block.exit.runs()) note_line();
        if (block.exit.op == spv::OpBranch) {
            take_edge(label, block.exit.operands[0]);
            label = block.exit.operands[0];
        } else if (block.exit.op == spv::OpBranchConditional || block.exit.op == spv::OpSwitch) {
            if (!branch(label, block)) return;
            label = block.merge;
        } else {
            return leave(block.exit);
        }
    }
}

/// A switch is a chain of tests. True if some way comes to the block's merge.
bool Lowering::branch(Id label, const Block& block) {
    const std::vector<std::uint32_t>& words = block.exit.operands;
    const bool is_switch = block.exit.op == spv::OpSwitch;
    const Register tested = value(words[0])[0];
    note(Note::Kind::branch, is_switch ? "switch" : "branch", {tested});

    std::vector<std::pair<Id, Register>> arms;
    if (!is_switch) arms.emplace_back(words[1], tested);
    for (const auto& [literal, to] : block.cases) {
        const Register matches =
            builder_.make(Op::equal, tested, builder_.constant(std::bit_cast<std::int32_t>(literal)));
        if (!arms.empty() && arms.back().first == to) {
            arms.back().second = builder_.either(arms.back().second, matches);
        } else {
            arms.emplace_back(to, matches);
        }
    }
    arms.emplace_back(words[is_switch ? 1 : 2], always);

    const bool merges = block.merge != 0 && block.next_iteration == 0;
    if (merges) open(block.merge);
    State rest = state_;
    for (const auto& [to, condition] : arms) {
        if (builder_.constant_of(condition) == 0.0) continue;
        state_ = rest;
        state_.guard = builder_.narrowed(rest.guard, condition);
        take_edge(label, to);
        flow(to);
        if (condition == always) break;
        builder_.guard = rest.guard;
        builder_.place = block.exit.place;
        rest.guard = builder_.narrowed(rest.guard, builder_.negation(condition));
    }
    builder_.place = block.exit.place;
    return merges && close();
}

void Lowering::leave(const Statement& exit) {
    if (exit.op == spv::OpUnreachable) return;
    if (exit.op == spv::OpReturnValue) {
        const Value returned = value(exit.operands[0]);
        note(Note::Kind::variable, "return", returned,
             type_of(exit.operands[0]).scalar == ScalarType::natural);
        hold(calls_.back(), returned);
    }
    if (exit.op == spv::OpReturn || exit.op == spv::OpReturnValue) {
        last_return_ = exit.place;
        arrive(calls_.back());
        return;
    }
    note(Note::Kind::branch, "discard", {always});
    state_.cells.set(discarded, always);
    if (rules_.discard_keeps_helpers) {
        const auto merge = std::find_if(targets_.rbegin(), targets_.rend(),
                                        [](const Target& t) { return t.label != the_end; });
        if (spirv_.blocks.contains(merge->label) && arrive(merge->label)) return;
    }
    state_.cells.clear(watched(options_.wanted.size()), Cells::count);
    arrive(the_end);
}

/// Side by side, so that a return forgets them all at once.
Lowering::Extent Lowering::room_for_locals(Id id) {
    if (const auto known = locals_.find(id); known != locals_.end()) return known->second;
    make_room(id, types_.at(spirv_.index[id].type).scalars);
    const Cell first = cells_taken_;
    for (const Function::Result& local : spirv_.functions.at(id).results) {
        if (local.is_variable) {
            make_room(local.id, types_.at(types_.at(local.type).element).scalars);
        } else if (spirv_.used_in_other_blocks.contains(local.id)) {
            make_room(local.id, types_.at(local.type).scalars);
        }
    }
    return locals_[id] = {first, cells_taken_ - first};
}

/// True if some way returns, which is then left in `state_`.
bool Lowering::run_function(Id id) {
    if (std::ranges::count(calls_, id) > 0) refuse("a function that calls itself");
    const Function& function = spirv_.functions.at(id);
    if (function.first_block == 0) refuse("a function that has no body");
    const Place place = builder_.place;
    const Extent locals = room_for_locals(id);
    calls_.push_back(id);
    for (const Id parameter : function.parameters) {
        if (pointers_.contains(parameter)) note_variable(pointers_.at(parameter));
    }
    open(id);
    flow(function.first_block);
    calls_.pop_back();
    for (State& way : targets_.back().arrivals) way.cells.clear(locals.first, locals.first + locals.count);
    const bool returns = close();
    builder_.place = place;
    return returns;
}

void Lowering::call(const Statement& s) {
    const Id id = s.operands[0];
    const std::vector<Id>& parameters = spirv_.functions.at(id).parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Id argument = s.operands[i + 1];
        value_types_[parameters[i]] = value_types_.at(argument);
        if (const auto pointer = pointers_.find(argument); pointer != pointers_.end()) {
            Pointer named = pointer->second;
            named.name = spirv_.name_of(parameters[i]);
            pointers_[parameters[i]] = std::move(named);
        } else {
            values_[parameters[i]] = value(argument);
        }
    }
    const Cells before = state_.cells;
    // If it always discards, what follows never runs.
    if (!run_function(id)) state_ = {builder_.narrowed(always, builder_.constant(0)), before};
    const Extent returned = cells_.at(id);
    Value result = held(returned);
    if (std::ranges::count(result, Cells::empty) > 0) result = undefined_value(result.size());
    state_.cells.clear(returned.first, returned.first + returned.count);
    if (options_.unknowns && result.size() == 3 && spirv_.name_of(id) == unknown_function)
        result[0] = builder_.append(Op::unknown, result[1], result[2]);
    define(s.result, std::move(result));
}

}  // namespace gt::shader
