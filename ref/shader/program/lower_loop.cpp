#include <algorithm>

#include "shader/program/endless_loop.hpp"
#include "shader/program/lowering.hpp"

// A loop that constants bring to an end is unrolled, so that its indices fold. Any other runs in the
// evaluator.
namespace gt::shader {
namespace {

constexpr int most_unrolled_iterations = 256;
constexpr Register most_unrolled_operations = 100'000;

}  // namespace

struct Lowering::RunningLoop {
    using Cell = std::pair<Id, std::size_t>;  // One scalar of a variable.

    State entry;
    std::set<Cell> changing;           // From one iteration to the next.
    std::set<Cell> leaving;            // Those that a way out takes from inside the loop.
    std::map<Cell, Register> current;  // A `carry` for each of the two.
    std::map<Cell, Register> kept;
    Register first = 0;  // Of its instructions.
    Register running = 0, any_kept = 0, head = 0;
};

/// True if some way comes to the loop's merge.
bool Lowering::lower_loop(Id head) {
    open(spirv_.blocks.at(head).merge);
    if (running_loops_.contains(head) || !unroll(head)) {
        running_loops_.insert(head);
        lower_running_loop(head);
    }
    return close();
}

/// One pass through the body. True if some way comes back to the head.
bool Lowering::iterate(Id head) {
    const Id next = spirv_.blocks.at(head).next_iteration;
    open(head);
    if (next != head) open(next);
    flow(head, true);
    if (next != head && close()) flow(next);
    return close();
}

/// If the loop does not end in time, everything is put back as it was.
bool Lowering::unroll(Id head) {
    const State entry = state_;
    const std::vector<Target> targets = targets_;
    const Register first = builder_.size();
    for (int i = 0; i <= most_unrolled_iterations && builder_.size() - first < most_unrolled_operations;
         ++i) {
        if (!iterate(head)) return true;
    }
    state_ = entry;
    targets_ = targets;
    builder_.roll_back(first);
    return false;
}

/// Which variables change is known only once the body is lowered, so it is lowered until that holds still.
void Lowering::lower_running_loop(Id head) {
    RunningLoop loop{.entry = state_, .first = builder_.size()};
    while (!try_running_loop(head, loop)) builder_.roll_back(loop.first);
}

bool Lowering::try_running_loop(Id head, RunningLoop& loop) {
    const Place place = builder_.place = spirv_.blocks.at(head).place;
    state_ = loop.entry;
    builder_.guard = always;
    const Register zero = builder_.constant(0);
    for (const RunningLoop::Cell& cell : loop.changing) {
        Value variable = *state_.variables.at(cell.first);
        variable[cell.second] = loop.current[cell] = builder_.append(Op::carry, variable[cell.second]);
        state_.set(cell.first, std::move(variable));
    }
    for (const RunningLoop::Cell& cell : loop.leaving) loop.kept[cell] = builder_.append(Op::carry, zero);
    loop.running = builder_.append(Op::carry, always);
    loop.any_kept = builder_.append(Op::carry, zero);
    loop.head = builder_.append(Op::loop);
    state_.guard = builder_.narrowed(loop.entry.guard, loop.running);

    // Ways out are gathered apart from those that reached the same targets before the loop.
    std::vector<Target> exits = targets_;
    for (Target& target : exits) target.arrivals.clear();
    std::swap(exits, targets_);
    const std::optional<State> again = iterate(head) ? std::optional(state_) : std::nullopt;
    std::swap(exits, targets_);
    builder_.place = place;

    const std::size_t known = loop.changing.size() + loop.leaving.size();
    for (const auto& [id, before] : loop.entry.variables) {
        for (std::size_t i = 0; again && i < before->size(); ++i) {
            if ((*again->variables.at(id))[i] != (*before)[i]) loop.changing.emplace(id, i);
        }
    }
    std::vector<State> ways_out;
    for (std::size_t t = 0; t < exits.size(); ++t) {
        for (State& way : exits[t].arrivals) {
            way.set(way_out, {builder_.constant(static_cast<double>(t))});
            ways_out.push_back(way);
        }
    }
    if (loop.changing.size() + loop.leaving.size() != known) return false;
    if (ways_out.empty()) throw EndlessLoop(program_.where(place) + ": this loop never ends");
    state_ = join_ways(builder_, std::move(ways_out));
    for (const auto& [id, after] : state_.variables) {
        for (std::size_t i = 0; i < after->size(); ++i) {
            if ((*after)[i] >= loop.first && !builder_.constant_of((*after)[i])) loop.leaving.emplace(id, i);
        }
    }
    if (loop.changing.size() + loop.leaving.size() != known) return false;
    finish_running_loop(loop, again, std::move(exits));
    return true;
}

/// `state_` holds the joined ways out. What they bring is kept apart from what the next iteration gets, so
/// that bounds which are unsure of the end still come to one.
void Lowering::finish_running_loop(const RunningLoop& loop, const std::optional<State>& again,
                                   std::vector<Target> exits) {
    const Register leaves = state_.guard;
    builder_.guard = builder_.narrowed(loop.entry.guard, loop.running);
    std::vector<std::pair<Register, Register>> assignments;
    for (const auto& [cell, kept] : loop.kept) {
        const auto found = state_.variables.find(cell.first);
        if (found == state_.variables.end()) continue;
        const Register now = (*found->second)[cell.second];
        assignments.emplace_back(kept,
                                 builder_.select(loop.any_kept, builder_.select(leaves, now, kept), now));
    }
    assignments.emplace_back(loop.any_kept,
                             builder_.either(loop.any_kept, builder_.make(Op::possibly, leaves)));
    assignments.emplace_back(loop.running, again ? again->guard : builder_.constant(0));
    for (const auto& [cell, current] : loop.current) {
        if (again) assignments.emplace_back(current, (*again->variables.at(cell.first))[cell.second]);
    }
    builder_.guard = always;
    for (auto& [to, from] : assignments) {
        if (builder_[from].op == Op::carry)
            from = builder_.append(Op::carry, from);  // It may be assigned first.
    }
    for (const auto& [to, from] : assignments) builder_.append(Op::assign, to, from);
    builder_.append(Op::repeat, loop.head, loop.running);

    State rest = std::move(state_);
    builder_.guard = loop.entry.guard;
    for (const auto& [cell, kept] : loop.kept) {
        // A loop whose first test is undefined must not look as if it had ended.
        if (!rest.variables.contains(cell.first)) continue;
        Value variable = *rest.variables.at(cell.first);
        variable[cell.second] = builder_.require(kept, loop.any_kept, Hazard::endless_loop);
        rest.set(cell.first, std::move(variable));
    }
    const Register way = (*rest.variables.at(way_out))[0];
    rest.variables.erase(way_out);
    rest.guard = loop.entry.guard;
    std::erase_if(exits, [](const Target& target) { return target.arrivals.empty(); });
    for (const Target& exit : exits) {
        builder_.guard = rest.guard;
        const Register number = (*exit.arrivals[0].variables.at(way_out))[0];
        const Register taken = &exit == &exits.back() ? always : builder_.make(Op::equal, way, number);
        const Register otherwise = builder_.negation(taken);
        state_ = rest;
        state_.guard = builder_.narrowed(rest.guard, taken);
        arrive(exit.label);
        rest.guard = builder_.narrowed(rest.guard, otherwise);
    }
}

}  // namespace gt::shader
