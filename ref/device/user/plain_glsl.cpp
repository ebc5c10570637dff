#include "device/user/plain_glsl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace gt::gl {
namespace {

using spirv_cross::SPIRType;

/// The index of the bracket that closes the one at `open`.
std::size_t end_of_brackets(const std::string& text, std::size_t open) {
    for (int depth = 0; open < text.size(); ++open) {
        depth += text[open] == '(' || text[open] == '[' ? 1 : text[open] == ')' || text[open] == ']' ? -1 : 0;
        if (depth == 0) break;
    }
    return open;
}

/// OpenGL needs one index for all pixels. So each element is read, under no branch, and then one is picked.
void read_every_element(std::string& glsl, const std::string& array, int length) {
    const std::string start = '(' + array + '[';
    for (std::size_t at = glsl.rfind(start); at != std::string::npos; at = glsl.rfind(start, at - 1)) {
        const std::size_t open = at + start.size() - 1;
        const std::size_t close = end_of_brackets(glsl, open);
        const std::string index = glsl.substr(open + 1, close - open - 1);
        if (index.find_first_not_of("0123456789u") == std::string::npos) continue;
        const std::size_t first = glsl.find_last_of(" ([-!~", at - 1) + 1;
        const std::size_t end = end_of_brackets(glsl, at) + 1;
        const auto read = [&](int i) {
            return fmt::format("{}{}{}", glsl.substr(first, open + 1 - first), i,
                               glsl.substr(close, end - close));
        };
        std::string picked = read(0);
        for (int i = 1; i < length; ++i)
            picked = fmt::format("gt_pick(int({}) == {}, {}, {})", index, i, read(i), picked);
        glsl.replace(first, end - first, picked);
        at = first;
    }
}

}  // namespace

bool PlainGlsl::declares(spv::Capability capability) const {
    return std::ranges::count(ir.declared_capabilities, capability) > 0;
}

std::string PlainGlsl::plain_text(const std::map<std::string, int>& arrays) {
    const bool by_pixel = declares(spv::CapabilityShaderNonUniform);
    for (spv::Capability& capability : ir.declared_capabilities) {
        if (capability == spv::CapabilityShaderNonUniform ||
            capability == spv::CapabilityRuntimeDescriptorArray)
            capability = spv::CapabilityShader;
    }
    for (const char* type : {"float", "int", "vec2", "ivec2", "ivec3", "vec4", "ivec4", "uvec4"}) {
        if (by_pixel)
            add_header_line(fmt::format("{0} gt_pick(bool c, {0} a, {0} b) {{ return c ? a : b; }}", type));
    }
    widen_halves();
    std::string glsl = compile();
    for (const auto& [name, length] : arrays) {
        if (by_pixel) read_every_element(glsl, name, length);
    }
    return glsl;
}

void PlainGlsl::widen_halves() {
    ir.for_each_typed_id<spirv_cross::SPIRConstant>([&](std::uint32_t, spirv_cross::SPIRConstant& constant) {
        if (get<SPIRType>(constant.constant_type).basetype != SPIRType::Half) return;
        for (std::uint32_t column = 0; column < constant.columns(); ++column) {
            for (std::uint32_t row = 0; row < constant.vector_size(); ++row)
                constant.m.c[column].r[row].u32 =
                    std::bit_cast<std::uint32_t>(constant.scalar_f16(column, row));
        }
    });
    ir.for_each_typed_id<SPIRType>([&](std::uint32_t id, SPIRType& type) {
        if (type.basetype != SPIRType::Half) return;
        type.basetype = SPIRType::Float;
        type.width = 32;
        halves_.insert(id);
    });
}

/// Empty for what has no plain form.
std::string PlainGlsl::alone_in_subgroup(spv::Op op, const std::uint32_t* words) {
    if (op == spv::OpGroupNonUniformElect || op == spv::OpGroupNonUniformAllEqual) return "true";
    if (op == spv::OpGroupNonUniformBallot) return fmt::format("uvec4({}, 0, 0, 0)", to_expression(words[3]));
    if (op >= spv::OpGroupNonUniformAll && op <= spv::OpGroupNonUniformBroadcastFirst)
        return to_expression(words[3]);
    const bool counts = op == spv::OpGroupNonUniformBallotBitCount;
    if (!counts && (op < spv::OpGroupNonUniformIAdd || op > spv::OpGroupNonUniformLogicalXor)) return {};
    if (words[3] == spv::GroupOperationExclusiveScan)
        return counts || op <= spv::OpGroupNonUniformFAdd ? type_to_glsl(get<SPIRType>(words[0])) + "(0)"
                                                          : "";
    return counts ? fmt::format("({}.x & 1u)", to_enclosed_expression(words[4])) : to_expression(words[4]);
}

void PlainGlsl::emit_instruction(const spirv_cross::Instruction& instruction) {
    const std::uint32_t* const words = stream(instruction);
    const auto op = static_cast<spv::Op>(instruction.op);
    if (op == spv::OpDemoteToHelperInvocation) return statement("gt_discarded = true;");
    if (op == spv::OpExtInst &&
        get<spirv_cross::SPIRExtension>(words[2]).ext == spirv_cross::SPIRExtension::NonSemanticDebugPrintf)
        return;
    std::string plain = alone_in_subgroup(op, words);
    if (op == spv::OpIsHelperInvocationEXT) plain = "(gl_HelperInvocation || gt_discarded)";
    if (op == spv::OpBitcast &&
        (halves_.contains(words[0]) || halves_.contains(expression_type_id(words[2])))) {
        const bool unpacks = halves_.contains(words[0]);
        const SPIRType& word = unpacks ? expression_type(words[2]) : get<SPIRType>(words[0]);
        if (word.basetype != SPIRType::UInt || word.vecsize != 1)
            throw spirv_cross::CompilerError("it takes the bits of a 16-bit float");
        plain = fmt::format("{}packHalf2x16({})", unpacks ? "un" : "", to_expression(words[2]));
    }
    if (plain.empty()) return CompilerGLSL::emit_instruction(instruction);
    emit_op(words[0], words[1], plain, false);
}

}  // namespace gt::gl
