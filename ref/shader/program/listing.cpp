#include "shader/program/listing.hpp"

#include <fmt/core.h>

#include <span>

#include "shader/program/discrete.hpp"

namespace gt::shader {
namespace {

std::string read_label(const Program& program, const Read& read) {
    constexpr std::array kinds{"gradients", "level", "fetch", "gather", "query_lod"};
    const SampledTexture& texture = program.textures[read.texture];
    return fmt::format("read {}{}{} {}{}{}{}{}", texture.name, texture.sampler.empty() ? "" : " through ",
                       texture.sampler, kinds.at(static_cast<std::size_t>(read.kind)),
                       read.kind == Read::Kind::gather ? fmt::format(" {}", read.component) : "",
                       read.explicit_gradients ? " explicit" : "", read.compares ? " compared" : "",
                       read.has_offset ? " offset" : "");
}

std::string input_label(const Input& input) {
    constexpr std::array kinds{"varying",   "column",       "row_from_top", "row_from_bottom", "window_depth",
                               "inverse_w", "front_facing", "vertex_index", "instance_index"};
    if (input.kind == Input::Kind::varying) return fmt::format("input {}.{}", input.name, input.component);
    return fmt::format("input {}", kinds.at(static_cast<std::size_t>(input.kind)));
}

std::string look_up_label(const Program& program, const LookUp& elements) {
    std::string label = "look_up [";
    for (std::size_t i = 0; i < elements.count; ++i)
        label += fmt::format("{}{}", i == 0 ? "" : " ",
                             program.tables[elements.table][elements.first + i * elements.stride]);
    return label + ']';
}

}  // namespace

std::string label_of(const Program& program, const Instruction& instruction) {
    constexpr std::array derivatives{"x", "y", "fine_x", "fine_y", "coarse_x", "coarse_y"};
    const std::uint32_t index = instruction.index;
    const std::string_view name = operation(instruction.op).name;
    switch (instruction.op) {
        case Op::constant:
            return fmt::format("{}", instruction.value);
        case Op::input:
            return input_label(program.inputs[index]);
        case Op::symbol:
            return "symbol " + program.symbols[index];
        case Op::discrete:
            return fmt::format("integer_{}", discrete_functions.at(index).name);
        case Op::look_up:
            return look_up_label(program, program.look_ups[index]);
        case Op::derivative:
            return fmt::format("derivative {}", derivatives.at(index));
        case Op::read:
            return read_label(program, program.reads[index]);
        case Op::note:
            return "note " + program.notes[index].name;
        case Op::guard:
        case Op::undefined:
            return std::string(name);
        default:
            return index != 0 || instruction.op == Op::channel ? fmt::format("{} {}", name, index)
                                                               : std::string(name);
    }
}

std::vector<Register> operands_of(const Program& program, const Instruction& instruction) {
    if (instruction.op == Op::note) return program.notes[instruction.index].values;
    std::span<const Register> all = std::span(instruction.operands).first(operation(instruction.op).arity);
    if (instruction.op == Op::read) all = program.reads[instruction.index].operands;
    if (instruction.op == Op::discrete) all = all.first(discrete_functions.at(instruction.index).arity);
    return {all.begin(), all.end()};
}

std::string listing(const Program& program, bool with_places) {
    const auto values = [&](const std::vector<Register>& registers) {
        std::string text;
        for (const Register r : registers) {
            const Instruction& made = program.instructions[r];
            text += made.op == Op::constant ? ' ' + label_of(program, made) : fmt::format(" r{}", r);
        }
        return text;
    };
    std::string text;
    for (Register r = 0; r < program.instructions.size(); ++r) {
        const Instruction& instruction = program.instructions[r];
        if (instruction.op == Op::constant) continue;
        text +=
            fmt::format("r{} = {}{}{}{}{}\n", r, instruction.precision == Precision::single ? "" : "half ",
                        label_of(program, instruction), values(operands_of(program, instruction)),
                        instruction.guard == always ? "" : " if" + values({instruction.guard}),
                        with_places ? "  ; " + program.where(instruction.place) : "");
    }
    for (const std::vector<Register>& result : program.results) text += "result" + values(result) + '\n';
    return text;
}

}  // namespace gt::shader
