#include "shader/program/schedule.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "shader/program/idle_reads.hpp"

namespace gt::shader {
namespace {

/// Calls visit(register) for each that an instruction reads, its guard too.
template <class Visit>
void for_each_operand(Program& program, Instruction& instruction, const Visit& visit) {
    for (Register& operand : instruction.operands) visit(operand);
    visit(instruction.guard);
    if (instruction.op == Op::read) std::ranges::for_each(program.reads[instruction.index].operands, visit);
    if (instruction.op == Op::note) std::ranges::for_each(program.notes[instruction.index].values, visit);
}

/// The roots, and all that they depend on. A carried value depends on what is assigned to it, and on its
/// loop's end.
std::vector<bool> needed_by(Program& program, std::vector<Register> open) {
    std::multimap<Register, Register> later;
    std::vector<Register> assigned;
    for (Register r = 0; r < program.instructions.size(); ++r) {
        const Instruction& instruction = program.instructions[r];
        if (instruction.op == Op::assign) {
            later.emplace(instruction.operands[0], r);
            assigned.push_back(instruction.operands[0]);
        } else if (instruction.op == Op::repeat) {
            for (const Register carried : std::exchange(assigned, {})) later.emplace(carried, r);
        }
    }
    std::vector<bool> needed(program.instructions.size());
    while (!open.empty()) {
        const Register r = open.back();
        open.pop_back();
        if (needed[r]) continue;
        needed[r] = true;
        for_each_operand(program, program.instructions[r],
                         [&](Register operand) { open.push_back(operand); });
        for (auto [entry, end] = later.equal_range(r); entry != end; ++entry) open.push_back(entry->second);
    }
    return needed;
}

void drop_unneeded(Program& program) {
    std::vector<Register> roots{always};
    for (const std::vector<Register>& result : program.results)
        roots.insert(roots.end(), result.begin(), result.end());
    for (Register r = 0; r < program.instructions.size(); ++r) {
        // A loop that feeds nothing must still end.
        if (program.instructions[r].op == Op::note || program.instructions[r].op == Op::repeat)
            roots.push_back(r);
    }
    const std::vector<bool> needed = needed_by(program, std::move(roots));

    const std::vector<Instruction> instructions = std::exchange(program.instructions, {});
    const std::vector<Read> reads = std::exchange(program.reads, {});
    const std::vector<Input> inputs = std::exchange(program.inputs, {});
    std::vector<Register> moved(instructions.size());
    for (Register r = 0; r < instructions.size(); ++r) {
        if (!needed[r]) continue;
        moved[r] = static_cast<Register>(program.instructions.size());
        Instruction& kept = program.instructions.emplace_back(instructions[r]);
        const auto keep = [&](auto& table, const auto& from) {
            table.push_back(from[kept.index]);
            kept.index = static_cast<std::uint32_t>(table.size() - 1);
        };
        if (kept.op == Op::read) keep(program.reads, reads);
        if (kept.op == Op::input) keep(program.inputs, inputs);
        for_each_operand(program, kept, [&](Register& operand) { operand = moved[operand]; });
        if (kept.op == Op::channel)
            program.reads[program.instructions[kept.operands[0]].index].channels |= 1U << kept.index % 4;
    }
    for (std::vector<Register>& result : program.results) {
        for (Register& r : result) r = moved[r];
    }
}

void mark_for_derivatives(Program& program) {
    std::vector<Register> differenced;
    std::vector<Register> under_a_branch;
    for (const Instruction& instruction : program.instructions) {
        if (instruction.op != Op::derivative) continue;
        differenced.insert(differenced.end(), {instruction.operands[0], instruction.guard});
        if (instruction.guard != always) under_a_branch.push_back(instruction.operands[0]);
    }
    const std::vector<bool> in_helpers = needed_by(program, std::move(differenced));
    const std::vector<bool> in_all_lanes = needed_by(program, std::move(under_a_branch));
    for (std::size_t r = 0; r < program.instructions.size(); ++r) {
        Instruction& instruction = program.instructions[r];
        instruction.in_helpers = in_helpers[r];
        instruction.in_all_lanes = in_all_lanes[r];
        if (instruction.op == Op::input) program.inputs[instruction.index].in_helpers = in_helpers[r];
    }
}

/// A value from before a loop that the loop uses must last to its end.
std::vector<std::size_t> last_uses(Program& program) {
    const std::size_t size = program.instructions.size();
    std::vector<std::size_t> last(size);
    std::vector<std::size_t> ends(size);  // Of each loop.
    for (std::size_t r = 0; r < size; ++r) {
        if (program.instructions[r].op == Op::repeat) ends[program.instructions[r].operands[0]] = r;
    }
    std::vector<std::size_t> loops;  // Those that are open, the outermost first.
    for (std::size_t r = 0; r < size; ++r) {
        Instruction& instruction = program.instructions[r];
        last[r] = instruction.op == Op::constant ? size : r;
        const auto use = [&](Register operand) {
            const auto later = std::ranges::upper_bound(loops, operand);
            last[operand] = std::max(last[operand], later == loops.end() ? r : ends[*later]);
        };
        for_each_operand(program, instruction, use);
        if (const auto idle = program.idle_reads.find(static_cast<Register>(r));
            idle != program.idle_reads.end())
            std::ranges::for_each(idle->second.weights, use);
        if (instruction.op == Op::loop) loops.push_back(r);
        if (instruction.op == Op::repeat) loops.pop_back();
    }
    for (const std::vector<Register>& result : program.results) {
        for (const Register r : result) last[r] = size;
    }
    return last;
}

/// A constant has a slot of its own, filled once. No instruction writes a slot that it reads.
void give_slots(Program& program) {
    const std::vector<std::size_t> last = last_uses(program);
    std::vector<std::vector<std::uint32_t>> freed(last.size() + 1);
    std::vector<std::uint32_t> free;
    for (std::size_t r = 0; r < last.size(); ++r) {
        Instruction& instruction = program.instructions[r];
        if (free.empty() || instruction.op == Op::constant)
            free.push_back(static_cast<std::uint32_t>(program.slots++));
        instruction.slot = free.back();
        free.pop_back();
        freed[last[r]].push_back(instruction.slot);
        free.insert(free.end(), freed[r].begin(), freed[r].end());
    }
}

}  // namespace

void schedule(Program& program) {
    drop_unneeded(program);
    mark_for_derivatives(program);
    program.idle_reads = find_idle_reads(program);
    give_slots(program);
}

}  // namespace gt::shader
