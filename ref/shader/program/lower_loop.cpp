#include <algorithm>
#include <utility>

#include "shader/program/endless_loop.hpp"
#include "shader/program/limits.hpp"
#include "shader/program/lowering.hpp"

// A loop that constants bring to an end is unrolled, so that its indices fold. Any other runs in the
// evaluator.
namespace gt::shader {
namespace {

constexpr std::size_t most_unrolled_iterations = 256;
constexpr std::size_t most_unrolled_operations = 100'000;

// An index that is not folded costs the whole array each time, so a walk over a longer one is unrolled too.
constexpr std::size_t operations_for_each_element = 64;
constexpr std::size_t most_operations_for_arrays = limits::shader_operations / 2;

}  // namespace

struct Lowering::RunningLoop {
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
    std::vector<std::pair<std::size_t, bool>> reached;
    for (const Target& target : targets_) reached.emplace_back(target.arrivals.size(), target.bypassed);
    const Register first = builder_.size();
    const std::size_t outside = std::exchange(longest_indexed_, 0);
    bool goes_on = true;
    for (std::size_t i = 0; goes_on && i <= std::max(most_unrolled_iterations, longest_indexed_); ++i) {
        if (builder_.size() - first >= std::clamp(operations_for_each_element * longest_indexed_,
                                                  most_unrolled_operations, most_operations_for_arrays))
            break;
        goes_on = iterate(head);
    }
    longest_indexed_ = std::max(longest_indexed_, outside);
    if (!goes_on) return true;
    state_ = entry;
    for (std::size_t t = 0; t < targets_.size(); ++t) {
        targets_[t].arrivals.resize(reached[t].first);
        targets_[t].bypassed = reached[t].second;
    }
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
    for (const Cell cell : loop.changing)
        state_.cells.set(cell, loop.current[cell] = builder_.append(Op::carry, state_.cells[cell]));
    for (const Cell cell : loop.leaving) loop.kept[cell] = builder_.append(Op::carry, zero);
    loop.running = builder_.append(Op::carry, always);
    loop.any_kept = builder_.append(Op::carry, zero);
    loop.head = builder_.append(Op::loop);
    state_.guard = builder_.narrowed(loop.entry.guard, loop.running);

    // Ways out are gathered apart from those that reached the same targets before the loop.
    std::vector<Target> exits;
    for (const Target& target : targets_) exits.push_back({target.label, target.guard});
    std::swap(exits, targets_);
    const std::optional<State> again = iterate(head) ? std::optional(state_) : std::nullopt;
    std::swap(exits, targets_);
    builder_.place = place;

    const std::size_t known = loop.changing.size() + loop.leaving.size();
    if (again) {
        loop.entry.cells.compare(again->cells, [&](Cell cell, Register, Register next) {
            if (next != Cells::empty) loop.changing.insert(cell);
        });
    }
    std::vector<State> ways_out;
    for (std::size_t t = 0; t < exits.size(); ++t) {
        for (State& way : exits[t].arrivals) {
            way.cells.set(way_out, builder_.constant(static_cast<double>(t)));
            ways_out.push_back(way);
        }
    }
    if (loop.changing.size() + loop.leaving.size() != known) return false;
    if (ways_out.empty()) throw EndlessLoop(program_.where(place) + ": this loop never ends");
    state_ = join_ways(builder_, std::move(ways_out));
    state_.cells.compare(loop.entry.cells, [&](Cell cell, Register after, Register) {
        if (after >= loop.first && !builder_.constant_of(after)) loop.leaving.insert(cell);
    });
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
        const Register now = state_.cells[cell];
        if (now == Cells::empty) continue;
        assignments.emplace_back(kept,
                                 builder_.select(loop.any_kept, builder_.select(leaves, now, kept), now));
    }
    assignments.emplace_back(loop.any_kept,
                             builder_.either(loop.any_kept, builder_.make(Op::possibly, leaves)));
    assignments.emplace_back(loop.running, again ? again->guard : builder_.constant(0));
    for (const auto& [cell, current] : loop.current) {
        if (again && again->cells[cell] != Cells::empty)
            assignments.emplace_back(current, again->cells[cell]);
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
        if (rest.cells[cell] != Cells::empty)
            rest.cells.set(cell, builder_.require(kept, loop.any_kept, Hazard::endless_loop));
    }
    const Register way = rest.cells[way_out];
    rest.cells.set(way_out, Cells::empty);
    rest.guard = loop.entry.guard;
    std::erase_if(exits, [](const Target& target) { return target.arrivals.empty(); });
    for (const Target& exit : exits) {
        builder_.guard = rest.guard;
        const Register number = exit.arrivals[0].cells[way_out];
        const Register taken = &exit == &exits.back() ? always : builder_.make(Op::equal, way, number);
        const Register otherwise = builder_.negation(taken);
        state_ = rest;
        state_.guard = builder_.narrowed(rest.guard, taken);
        arrive(exit.label);
        rest.guard = builder_.narrowed(rest.guard, otherwise);
    }
}

}  // namespace gt::shader
