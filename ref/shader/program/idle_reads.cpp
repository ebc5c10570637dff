#include "shader/program/idle_reads.hpp"

#include <algorithm>
#include <optional>

#include "core/lists.hpp"
#include "core/math/interval.hpp"

namespace gt::shader {
namespace {

/// Of what follows from one read, and of the factors of one weight. They keep the search linear.
constexpr std::size_t most_followed = 128;
constexpr std::size_t most_factors = 16;

using Known = std::optional<Interval<double>>;

Known texel_range(const Program& program, const Read& read, std::size_t channel) {
    const TextureBinding& binding = program.textures[read.texture].binding;
    const int stored = binding.swizzle[channel];
    const bool plain =
        (read.kind == Read::Kind::gradients || read.kind == Read::Kind::level) && !read.compares;
    if (!plain || stored > 3 || binding.slices.empty() || contains(binding.sampler.address, Address::border))
        return {};
    Interval<double> range = binding.slices[0]->low[stored];
    for (const TexturePtr& slice : binding.slices)
        range = hull(range, {slice->low[stored], slice->high[stored]});
    return abs(range).hi < 1e9 ? Known(range) : std::nullopt;
}

class IdleReadFinder {
public:
    explicit IdleReadFinder(const Program& program)
        : program_(program), code_(program.instructions), users_(code_.size()), needed_(code_.size()) {
        const auto need = [&](const auto& registers) {
            for (const Register r : registers) needed_[r] = true;
        };
        for (Register r = 0; r < code_.size(); ++r) {
            for (const Register operand : code_[r].operands) users_[operand].push_back(r);
            ranges_.push_back(range_of(code_[r]));
        }
        std::ranges::for_each(program.results, need);
        for (const Read& read : program.reads) need(read.operands);
        for (const Note& note : program.notes) need(note.values);
    }

    std::optional<IdleRead> find(Register read) const {
        IdleRead idle;
        for (const Register channel : users_[read]) {
            if (!ranges_[channel]) return std::nullopt;
            idle.texel[code_[channel].index % 4] = middle(*ranges_[channel]);
        }
        std::vector<Register> tried;
        follow(read, std::nullopt, tried);
        for (const Register weight : tried) {
            std::vector<Register> unused;
            if (weight < read && code_[weight].op != Op::constant && idle.weights.size() < 2 &&
                std::ranges::none_of(idle.weights,
                                     [&](Register known) { return contains(factors(known), weight); }) &&
                follow(read, weight, unused))
                idle.weights.push_back(weight);
        }
        return idle.weights.empty() ? std::nullopt : std::optional(idle);
    }

private:
    /// What a value can be, if that follows from constants and textures alone.
    Known range_of(const Instruction& instruction) const {
        const Op op = instruction.op;
        if (op == Op::constant) return abs(instruction.value) < 1e9 ? Known(instruction.value) : std::nullopt;
        if (op == Op::channel)
            return texel_range(program_, program_.reads[code_[instruction.operands[0]].index],
                               instruction.index % 4);
        if (!is_arithmetic(op) || !ranges_[instruction.operands[0]] || !ranges_[instruction.operands[1]])
            return {};
        const Interval<double> a = *ranges_[instruction.operands[0]];
        const Interval<double> b = *ranges_[instruction.operands[1]];
        const Known range = op == Op::add                           ? a + b
                            : op == Op::subtract                    ? a - b
                            : op == Op::multiply                    ? a * b
                            : op == Op::square                      ? square(a)
                            : op == Op::negate                      ? -a
                            : op == Op::min                         ? min(a, b)
                            : op == Op::max                         ? max(a, b)
                            : op == Op::sqrt && a.lo >= 0           ? sqrt(a)
                            : op == Op::inverse_sqrt && a.lo > 1e-9 ? 1.0 / sqrt(a)
                            : op == Op::divide && abs(b).lo > 1e-9  ? a / b
                                                                    : Known();
        return range && abs(*range).hi < 1e9 ? range : std::nullopt;
    }

    /// It, and what makes it 0 or NaN by being 0.
    std::vector<Register> factors(Register product) const {
        std::vector<Register> all{product};
        for (std::size_t i = 0; i < all.size() && all.size() < most_factors; ++i) {
            const Instruction& instruction = code_[all[i]];
            const Op op = instruction.op;
            if (op == Op::multiply || op == Op::divide || op == Op::square)
                add_once(all, instruction.operands[0]);
            if (op == Op::multiply) add_once(all, instruction.operands[1]);
        }
        return all;
    }

    /// Whether all that follows from the read is finite and ends in a product with `weight`. Adds to `met`
    /// the weights that it meets on the way.
    bool follow(Register read, std::optional<Register> weight, std::vector<Register>& met) const {
        std::vector<Register> values = users_[read];
        for (std::size_t i = 0; i < values.size(); ++i) {
            const Register value = values[i];
            if (needed_[value] || values.size() + users_[value].size() > most_followed) return false;
            for (const Register user : users_[value]) {
                const Op op = code_[user].op;
                const auto [a, b, c] = code_[user].operands;
                if (op == Op::multiply || (op == Op::mix && a != value && c != value)) {
                    const std::vector<Register> others = factors(op == Op::mix ? c : a == value ? b : a);
                    if (weight && contains(others, *weight)) continue;
                    for (const Register other : others) add_once(met, other);
                }
                // These are finite for one texel if they are for another.
                const bool plain = op == Op::add || op == Op::subtract || op == Op::multiply ||
                                   op == Op::mix || op == Op::negate || op == Op::square;
                if (plain || ranges_[user]) {
                    add_once(values, user);
                } else if (weight) {
                    return false;
                }
            }
        }
        return true;
    }

    const Program& program_;
    std::span<const Instruction> code_;
    std::vector<std::vector<Register>> users_;
    std::vector<bool> needed_;  // As it is, and not as an operand.
    std::vector<Known> ranges_;
};

}  // namespace

std::map<Register, IdleRead> find_idle_reads(const Program& program) {
    const IdleReadFinder finder(program);
    std::map<Register, IdleRead> found;
    for (Register r = 0; r < program.instructions.size(); ++r) {
        if (program.instructions[r].op != Op::read) continue;
        if (const std::optional<IdleRead> idle = finder.find(r)) found[r] = *idle;
    }
    return found;
}

}  // namespace gt::shader
