#include "render/draw/uncertainty_wording.hpp"

#include <fmt/core.h>

#include "shader/program/discrete.hpp"

namespace gt {
namespace {

using shader::Op;

struct Words {
    std::string what, advice;
};

Words of_hazard(shader::Hazard hazard) {
    switch (hazard) {
        case shader::Hazard::index_range:
            return {"an index may be out of range", "clamp the index"};
        case shader::Hazard::clamp_order:
            return {"clamp's lower end may be above its upper end", "order the ends, or use min and max"};
        case shader::Hazard::smoothstep_order:
            return {"smoothstep's first edge may not be below its second",
                    "order the edges, and take 1 - smoothstep"};
        case shader::Hazard::negative_remainder:
            return {"% may have a negative operand", "add a multiple of the divisor first, or mask with &"};
        case shader::Hazard::zero_length:
            return {"normalize may be given a zero vector", "add a small vector first, or test the length"};
        case shader::Hazard::short_integer:
            return {"a mediump integer may need more than 16 bits", "declare it highp"};
        case shader::Hazard::low_precision:
            return {"a lowp value leaves -2 to 2, which is all that the language promises",
                    "declare it mediump"};
        case shader::Hazard::index_not_uniform:
            return {
                "an array of textures has an index that differs between pixels, and some GPUs give them all "
                "one texture",
                "wrap the index in nonuniformEXT or NonUniformResourceIndex, or use an array texture"};
        default:
            return {"a loop may or may not have ended after hundreds of iterations",
                    "give it a fixed number of iterations"};
    }
}

Words of_discrete(shader::Discrete function) {
    using enum shader::Discrete;
    if (function >= divide && function <= remainder_unsigned)
        return {"an integer may be divided by 0", "keep the divisor from 0"};
    if (function >= shift_left && function <= shift_right_unsigned)
        return {"a shift may be by less than 0 or more than 31", "mask the count with & 31"};
    if (function >= to_integer)
        return {"a number may not fit the integer it is turned into",
                "clamp it first; an unsigned one must not be negative"};
    return {"some bits may stand for NaN or infinity", "mask the exponent"};
}

Words of_undefined(const shader::Program& program, const shader::Instruction& instruction,
                   const std::string& texture) {
    switch (instruction.op) {
        case Op::undefined:
            return {
                (instruction.index == 0 ? "a value" : program.unset[instruction.index]) +
                    " is used before it is set",
                "give it a first value; write every component of an output, or set it to false in `outputs`"};
        case Op::reciprocal:
            return {"a divisor may be 0", "keep it from 0, as with max(x, 1e-6)"};
        case Op::sqrt:
            return {"sqrt may be given a negative number", "take max(x, 0.0) first"};
        case Op::inverse_sqrt:
            return {"inversesqrt may be given 0 or less", "take max(x, 1e-12) first"};
        case Op::log2:
            return {"a logarithm may be given 0 or less", "take max(x, 1e-12) first"};
        case Op::power:
            return {"pow may have a negative base, or raise 0 to 0 or less, or overflow",
                    "take max(x, 0.0) of the base, and keep the exponent above 0"};
        case Op::asin:
            return {"asin or acos may be given a number beyond 1", "clamp it to -1 and 1"};
        case Op::atan2:
            return {"atan may be given two zeros", "add a small number to one"};
        case Op::constant:
            return {"a constant is NaN or infinite", "use a large finite number"};
        case Op::stranger:
            return {"a result depends on which pixels share a subgroup, which each device decides",
                    "let each pixel skip the work that is not its own"};
        case Op::discrete:
            return of_discrete(static_cast<shader::Discrete>(instruction.index));
        case Op::look_up:
            return of_hazard(shader::Hazard::index_range);
        case Op::loop:
            return of_hazard(shader::Hazard::endless_loop);
        case Op::require:
            return of_hazard(static_cast<shader::Hazard>(instruction.index));
        case Op::derivative:
            return {
                "a derivative or implicit level is taken under a branch or after a discard that may differ "
                "within a 2 x 2 quad",
                "take the derivatives before the branch, and read with textureGrad or SampleGrad"};
        case Op::channel:
            return {
                fmt::format("{} may be read outside its texels, or where what drew it is undecided", texture),
                "keep the coordinate inside it"};
        case Op::input:
            return {"an input that the vertex stage leaves undefined is used", "write it there"};
        default:
            if (instruction.precision != shader::Precision::single)
                return {"a half-precision value may pass 65,504", "use full precision here"};
            return {"a value may overflow float32", "scale it down or clamp it"};
    }
}

Words of_wide(const shader::Instruction& instruction, const std::string& texture) {
    switch (instruction.op) {
        case Op::channel:
            return {
                fmt::format("the read of {} differs between devices, and the shader magnifies that", texture),
                "soften what it feeds, give it mips or smoother texels, or calibrate a profile for your "
                "device"};
        case Op::unknown:
            return {"a value that only Unreal knows is used",
                    "supply it as HLSL in a `prelude`, or narrow it under `ranges`"};
        case Op::read:
            return {fmt::format("float32 loses precision far from the origin, so the coordinate of {} moves "
                                "in visible steps",
                                texture),
                    "subtract a nearby origin, or a whole number of tiles, before the sum"};
        case Op::derivative:
            return {"a derivative differs between devices, which may take either row of a quad",
                    "use dFdxFine and dFdyFine, or derive it by hand"};
        case Op::fract:
        case Op::floor:
        case Op::truncate:
        case Op::round_even:
        case Op::round_tie:
        case Op::round_code:
        case Op::discrete:
            return {"a value is too uncertain for the whole number that it is cut at to be known",
                    "a hash such as fract(sin(x) * 43758.5) has no bound: hash integers, or read a noise "
                    "texture"};
        case Op::less:
        case Op::less_equal:
        case Op::equal:
        case Op::select:
        case Op::look_up:
            return {"a comparison is too close to call",
                    "blend across the boundary, or keep the two sides apart"};
        case Op::sin:
        case Op::cos:
        case Op::asin:
        case Op::atan2:
            return {"a trigonometric function's error is magnified",
                    "keep its argument small, or calibrate a profile for your device"};
        default:
            if (instruction.precision != shader::Precision::single)
                return {"half precision's rounding is magnified here", "use full precision here"};
            return {"small errors are magnified here",
                    "soften the transition, or keep the divisor further from 0"};
    }
}

/// Where digits were lost, if the value is a sum or a multiple of one.
std::optional<shader::Place> last_sum(const shader::Program& program, shader::Register value) {
    const std::vector<shader::Instruction>& code = program.instructions;
    while (code[value].op == Op::multiply)
        value = code[value].operands[code[code[value].operands[0]].op == Op::constant ? 1 : 0];
    return code[value].op == Op::add || code[value].op == Op::subtract ? std::optional(code[value].place)
                                                                       : std::nullopt;
}

}  // namespace

Uncertainty describe_uncertainty(const shader::Program& program, shader::Register cause, bool undefined) {
    const shader::Instruction& instruction = program.instructions[cause];
    std::string texture;
    shader::Place place = instruction.place;
    if (instruction.op == Op::channel || instruction.op == Op::read) {
        const shader::Read& read =
            program.reads[(instruction.op == Op::read ? instruction
                                                      : program.instructions[instruction.operands[0]])
                              .index];
        texture = program.textures[read.texture].name;
        if (instruction.op == Op::read)
            place = last_sum(program, read.operands[shader::Read::at]).value_or(place);
    }
    Words words = undefined ? of_undefined(program, instruction, texture) : of_wide(instruction, texture);
    const Uncertainty::Kind kind = !undefined                         ? Uncertainty::Kind::wide
                                   : instruction.op == Op::derivative ? Uncertainty::Kind::divergent
                                                                      : Uncertainty::Kind::undefined;
    return {kind,    program.files[place.file],           static_cast<int>(place.line),
            texture, program.in_node(place) + words.what, std::move(words.advice)};
}

}  // namespace gt
