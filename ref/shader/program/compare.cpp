#include "shader/program/compare.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "core/hash.hpp"
#include "shader/program/listing.hpp"

namespace gt::shader {
namespace {

/// A program as a graph, in which a loop's carried values make the cycles.
struct Expressions {
    std::vector<std::string> labels;
    std::vector<std::vector<Register>> operands;
    std::vector<std::uint64_t> shapes;  // Equal for equal expressions. Leaves out what a loop assigns.

    explicit Expressions(const Program& program) {
        std::vector<Register> assigned;
        for (const Instruction& instruction : program.instructions) {
            labels.push_back(label_of(program, instruction));
            std::vector<Register>& taken = operands.emplace_back(operands_of(program, instruction));
            if (operation(instruction.op).commutes)
                std::ranges::sort(taken, {}, [&](Register r) { return shapes[r]; });
            if (instruction.op == Op::derivative) taken.push_back(instruction.guard);
            ContentHash shape;
            shape.add_text(labels.back());
            for (const Register r : taken) shape.add_word(shapes[r]);
            shapes.push_back(shape.value());

            if (instruction.op == Op::assign) {
                operands[taken[0]].push_back(taken[1]);
                assigned.push_back(taken[0]);
            } else if (instruction.op == Op::repeat) {
                for (const Register carried : assigned) operands[carried].push_back(taken[1]);
                assigned.clear();
            }
        }
    }
};

}  // namespace

std::vector<Register> first_novelties(const Program& program, const Program& other) {
    const Expressions own(program);
    const std::vector<std::uint64_t> shapes = Expressions(other).shapes;
    const std::set<std::uint64_t> known(shapes.begin(), shapes.end());
    const auto is_new = [&](Register r) {
        return operation(program.instructions[r].op).kind != OpKind::source && !known.contains(own.shapes[r]);
    };
    std::set<Register> needed;
    std::vector<Register> open;
    for (const std::vector<Register>& result : program.results)
        open.insert(open.end(), result.begin(), result.end());
    while (!open.empty()) {
        const Register r = open.back();
        open.pop_back();
        if (needed.insert(r).second) open.insert(open.end(), own.operands[r].begin(), own.operands[r].end());
    }
    std::vector<Register> first;
    std::ranges::copy_if(needed, std::back_inserter(first), [&](Register r) {
        return is_new(r) &&
               std::ranges::none_of(own.operands[r], [&](Register from) { return from < r && is_new(from); });
    });
    return first;
}

std::optional<ProgramDifference> first_difference(const Program& first, const Program& second) {
    const Expressions a(first);
    const Expressions b(second);
    struct Pair {
        Register x, y;
        Place first, second;  // Of their user.
    };
    std::set<std::pair<Register, Register>> seen;
    for (std::size_t result = 0; result < std::max(first.results.size(), second.results.size()); ++result) {
        if (result >= std::min(first.results.size(), second.results.size()) ||
            first.results[result].size() != second.results[result].size())
            return ProgramDifference{result, {}, {}, "one number of components", "another"};
        std::deque<Pair> open;
        for (std::size_t i = 0; i < first.results[result].size(); ++i)
            open.push_back({first.results[result][i], second.results[result][i]});
        for (; !open.empty(); open.pop_front()) {
            auto [x, y, here, there] = open.front();
            if (!seen.emplace(x, y).second) continue;
            // A source has many users, and its own place is that of the first.
            if (operation(first.instructions[x].op).kind != OpKind::source)
                here = first.instructions[x].place;
            if (operation(second.instructions[y].op).kind != OpKind::source)
                there = second.instructions[y].place;
            if (a.labels[x] != b.labels[y] || a.operands[x].size() != b.operands[y].size())
                return ProgramDifference{result, here, there, a.labels[x], b.labels[y]};
            std::vector<Register> others = b.operands[y];
            const auto same = [&](std::size_t i, std::size_t k) {
                return a.shapes[a.operands[x][i]] == b.shapes[others[k]];
            };
            // Where one operand changed, the other must still meet its like.
            if (operation(first.instructions[x].op).commutes && !same(0, 0) && (same(0, 1) || same(1, 0)))
                std::swap(others[0], others[1]);
            for (std::size_t i = 0; i < others.size(); ++i)
                open.push_back({a.operands[x][i], others[i], here, there});
        }
    }
    return std::nullopt;
}

}  // namespace gt::shader
