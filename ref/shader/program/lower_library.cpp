#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "shader/program/lowering.hpp"

namespace gt::shader {

/// modf and frexp give two parts, the second through a pointer or in a struct.
std::optional<Scalars> Lowering::split_number(const Statement& s, std::uint32_t function) {
    const bool is_modf = function == GLSLstd450Modf || function == GLSLstd450ModfStruct;
    if (!is_modf && function != GLSLstd450Frexp && function != GLSLstd450FrexpStruct) return std::nullopt;
    Scalars first;
    Value second;
    for (const Scalar x : scalars(s.operands[2])) {
        const Scalar whole = is_modf ? x.apply(Op::truncate) : x.apply(Discrete::exponent);
        first.push_back(is_modf ? x - whole : x * (-whole).apply(Op::exp2));
        second.push_back(whole.r);
    }
    if (s.operands.size() > 3) {
        store(pointers_.at(s.operands[3]), second);
    } else {
        for (const Register r : second) first.push_back(scalar(r));
    }
    return first;
}

void Lowering::lower_library(const Statement& s) {
    const std::string library = spirv_.index[s.operands[0]].text(0);
    if (library.starts_with("NonSemantic.")) return;
    const std::uint32_t function = s.operands[1];
    if (library != "GLSL.std.450") refuse(fmt::format("instruction {} of {}", function, library));
    if (function >= GLSLstd450InterpolateAtCentroid && function <= GLSLstd450InterpolateAtOffset)
        refuse("interpolateAtCentroid, interpolateAtSample or interpolateAtOffset");

    std::optional<Scalars> result = split_number(s, function);
    if (!result) {
        std::vector<Scalars> arguments;
        for (std::size_t i = 2; i < s.operands.size(); ++i) arguments.push_back(scalars(s.operands[i]));
        result = library_function(function, arguments,
                                  {rules_.ends_in_any_order || options_.device.reversed_clamp,
                                   rules_.ends_in_any_order || options_.device.reversed_smoothstep});
    }
    if (!result) refuse(fmt::format("instruction {} of {}", function, library));
    define(s.result, *result);
}

}  // namespace gt::shader
