#include "shader/evaluate/passing.hpp"

#include <algorithm>

namespace gt::shader {

std::vector<bool> find_passing(const Program& program) {
    const std::vector<Instruction>& code = program.instructions;
    const auto is_sum = [](Op op) { return op == Op::add || op == Op::subtract; };

    // A use other than in a sum counts as two.
    std::vector<int> uses(code.size());
    for (const Instruction& instruction : code) {
        for (const Register operand : instruction.operands) uses[operand] += is_sum(instruction.op) ? 1 : 2;
    }
    const auto use_all = [&](const auto& registers) {
        for (const Register r : registers) uses[r] += 2;
    };
    for (const Read& read : program.reads) use_all(read.operands);
    std::ranges::for_each(program.results, use_all);

    std::vector<bool> passing(code.size());
    std::vector<bool> owes(code.size());  // Its error may be large, and has no symbol yet.
    for (Register r = 0; r < code.size(); ++r) {
        const Instruction& instruction = code[r];
        const Op op = instruction.op;
        const Register a = instruction.operands[0];
        const Register b = instruction.operands[1];
        if (instruction.precision != Precision::single) continue;  // A half's rounding is worth a symbol.
        const bool by_a_constant =
            (is_sum(op) || op == Op::multiply) && (code[a].op == Op::constant || code[b].op == Op::constant);
        const bool follows = by_a_constant || op == Op::negate || op == Op::unit_range || op == Op::require;
        const bool to_a_sum = uses[r] == 1 && (op == Op::multiply || op == Op::square);
        owes[r] = to_a_sum;
        passing[r] = to_a_sum || (follows && !owes[a] && !owes[b]);
    }
    return passing;
}

}  // namespace gt::shader
