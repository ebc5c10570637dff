#include "exchange/import/readable_spirv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <ranges>
#include <set>
#include <spirv_cross/spirv_glsl.hpp>

#include "shader/compile/spirv_code.hpp"

namespace gt {
namespace {

using compile::Id;
using compile::SpirvCode;

compile::Instruction with_text(spv::Op op, Id result, compile::Words operands, std::string_view text) {
    compile::Instruction in{op, 0, result, std::move(operands)};
    in.set_text(in.operands.size(), text);
    return in;
}

/// Puts it before the first of the globals that the layout of a module has after those of its kind.
void add_debug_instruction(SpirvCode& code, const compile::Instruction& added) {
    std::set earlier{spv::OpCapability, spv::OpExtension,     spv::OpExtInstImport,  spv::OpMemoryModel,
                     spv::OpEntryPoint, spv::OpExecutionMode, spv::OpExecutionModeId};
    if (added.op != spv::OpString) earlier.insert({spv::OpString, spv::OpSource, spv::OpSourceContinued});
    if (added.op == spv::OpName || added.op == spv::OpMemberName) earlier.insert(spv::OpSourceExtension);
    code.globals.insert(
        std::ranges::find_if(code.globals, [&](const auto& in) { return !earlier.contains(in.op); }), added);
}

/// `lines` has one for each instruction of the functions, or 0.
SpirvCode with_lines(SpirvCode code, Id file, const std::vector<std::uint32_t>& lines) {
    std::vector<compile::Instruction> marked;
    bool in_body = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const spv::Op op = code.functions[i].op;
        const spv::Op last = marked.empty() ? spv::OpNop : marked.back().op;
        in_body = op != spv::OpFunctionEnd && (in_body || last == spv::OpLabel);
        if (in_body && lines[i] != 0 && op != spv::OpLabel && op != spv::OpPhi && op != spv::OpVariable &&
            last != spv::OpSelectionMerge && last != spv::OpLoopMerge)
            marked.push_back({spv::OpLine, 0, 0, {file, lines[i], 0}});
        marked.push_back(code.functions[i]);
    }
    code.functions = std::move(marked);
    return code;
}

/// What has no name is called in the GLSL as a scene calls it.
void name_as_scenes_do(spirv_cross::CompilerGLSL& compiler, const SpirvCode& code) {
    for (const compile::Instruction& in : code.globals) {
        const auto number = [&](spv::Decoration kind) { return compiler.get_decoration(in.result, kind); };
        for (std::uint32_t i = 0; in.op == spv::OpTypeStruct && i < in.operands.size(); ++i) {
            if (compiler.get_member_name(in.result, i).empty())
                compiler.set_member_name(in.result, i, fmt::format("member{}", i));
        }
        if (in.result == 0 || !compiler.get_name(in.result).empty()) continue;
        if (compiler.has_decoration(in.result, spv::DecorationBinding)) {
            compiler.set_name(in.result, fmt::format("set{}_binding{}", number(spv::DecorationDescriptorSet),
                                                     number(spv::DecorationBinding)));
        } else if (compiler.has_decoration(in.result, spv::DecorationSpecId)) {
            compiler.set_name(in.result, fmt::format("constant{}", number(spv::DecorationSpecId)));
        } else if (compiler.has_decoration(in.result, spv::DecorationLocation)) {
            const bool input = in.operands.at(0) == spv::StorageClassInput;
            compiler.set_name(
                in.result, fmt::format("{}{}", input ? "location" : "out", number(spv::DecorationLocation)));
        }
    }
}

/// With "#line N" before what comes of the Nth instruction.
std::string numbered_glsl(const SpirvCode& code, Id file, const std::string& entry) {
    std::vector<std::uint32_t> numbers(code.functions.size());
    for (std::uint32_t i = 0; i < numbers.size(); ++i) numbers[i] = i + 1;
    spirv_cross::CompilerGLSL compiler(with_lines(code, file, numbers).words());
    for (const spirv_cross::EntryPoint& point : compiler.get_entry_points_and_stages()) {
        if (point.name == entry) compiler.set_entry_point(entry, point.execution_model);
    }
    name_as_scenes_do(compiler, code);
    spirv_cross::CompilerGLSL::Options options;
    options.vulkan_semantics = true;
    options.emit_line_directives = true;
    compiler.set_common_options(options);
    return compiler.compile();
}

/// Takes the numbers out of the text. Each instruction is on the first line that follows its number.
std::string without_numbers(const std::string& numbered, std::vector<std::uint32_t>& lines) {
    std::string glsl;
    std::uint32_t next = 1;
    for (std::size_t at = 0, end = 0; at < numbered.size(); at = end) {
        end = std::min(numbered.find('\n', at), numbered.size() - 1) + 1;
        const std::string_view line = std::string_view(numbered).substr(at, end - at);
        std::size_t number = 0;
        if (line.starts_with("#line ")) {
            std::from_chars(line.data() + 6, line.data() + line.size(), number);
            if (number > 0 && number <= lines.size() && lines[number - 1] == 0) lines[number - 1] = next;
        } else if (line.find("GL_GOOGLE_cpp_style_line_directive") == std::string_view::npos) {
            glsl += line;
            ++next;
        }
    }
    return glsl;
}

void add_source(SpirvCode& code, Id file, std::string_view glsl) {
    constexpr std::size_t most = 200'000;  // An instruction has at most 65,535 words.
    std::erase_if(code.globals,
                  [](const auto& in) { return in.op == spv::OpSource && in.operands.size() > 2; });
    add_debug_instruction(
        code, with_text(spv::OpSource, 0, {spv::SourceLanguageGLSL, 450, file}, glsl.substr(0, most)));
    for (std::size_t at = most; at < glsl.size(); at += most)
        add_debug_instruction(code, with_text(spv::OpSourceContinued, 0, {}, glsl.substr(at, most)));
}

}  // namespace

std::optional<ReadableSpirv> make_readable(const Bytes& spirv, const std::string& entry,
                                           const std::string& file) {
    compile::Words words(spirv.size() / 4);
    if (words.empty()) return std::nullopt;
    std::memcpy(words.data(), spirv.data(), 4 * words.size());
    if (!compile::fault_in(words).empty()) return std::nullopt;
    SpirvCode code(words);
    if (std::ranges::count(code.functions, spv::OpLine, &compile::Instruction::op) > 0) return std::nullopt;

    const Id name = code.new_id();
    add_debug_instruction(code, with_text(spv::OpString, name, {}, file));
    ReadableSpirv readable;
    std::vector<std::uint32_t> lines(code.functions.size());
    try {
        readable.glsl = without_numbers(numbered_glsl(code, name, entry), lines);
    } catch (const spirv_cross::CompilerError&) {
        return std::nullopt;
    }
    add_source(code, name, readable.glsl);
    const compile::SpirvIndex index(code);
    for (const compile::Instruction& in : code.functions) {
        const bool shown =
            in.op == spv::OpVariable || in.op == spv::OpFunction || in.op == spv::OpFunctionParameter;
        if (shown && index.name(in.result).empty())
            add_debug_instruction(code,
                                  with_text(spv::OpName, 0, {in.result}, fmt::format("_{}", in.result)));
    }
    // The number of the push constants' variable changes with every edit of the shader.
    const auto push = std::ranges::find_if(code.globals, [](const compile::Instruction& in) {
        return in.op == spv::OpVariable && in.operands[0] == spv::StorageClassPushConstant;
    });
    if (push != code.globals.end() && index.name(push->result).empty())
        add_debug_instruction(code, with_text(spv::OpName, 0, {push->result}, "push"));

    words = with_lines(std::move(code), name, lines).words();
    readable.spirv.resize(4 * words.size());
    std::memcpy(readable.spirv.data(), words.data(), readable.spirv.size());
    return readable;
}

}  // namespace gt
