#include "shader/compile/bytecode/bytecode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <spirv-tools/libspirv.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/scratch_folder.hpp"
#include "core/system.hpp"
#include "shader/compile/bytecode/interface.hpp"

namespace gt {
namespace {

/// The low half of the generator's word in its SPIR-V. Earlier ones name and place variables in other ways.
constexpr std::uint32_t vkd3d_2_1 = 21;

struct Translation {
    compile::Words spirv;
    std::string listing;
};

Translation run_vkd3d(const Bytes& bytes, bytecode::Records::Format format, const std::string& file) {
    const char* const chosen = std::getenv("GROUNDTRUTH_VKD3D");
    const std::string program = chosen != nullptr ? chosen : "vkd3d-compiler";
    const ScratchFolder scratch;
    write_file(scratch / "shader", bytes);
    const auto run = [&](const char* target) {
        run_and_wait({program, "-x",
                      std::array{"d3dbc", "dxbc-tpf", "dxbc-dxil"}.at(static_cast<std::size_t>(format)), "-b",
                      target, "-o", to_utf8(scratch / target), to_utf8(scratch / "shader")});
        return exists(scratch / target) ? read_file(scratch / target) : Bytes{};
    };
    const Bytes spirv = run("spirv-binary");
    Translation made{compile::Words(spirv.size() / 4)};
    if (!made.spirv.empty()) std::memcpy(made.spirv.data(), spirv.data(), 4 * made.spirv.size());
    if (made.spirv.size() < 5 || (made.spirv[2] & 0xFFFFU) < vkd3d_2_1) {
        throw InputError(fmt::format(
            "{}: Direct3D bytecode needs vkd3d-compiler 2.1 or later, on PATH or named by GROUNDTRUTH_VKD3D; "
            "{} {}",
            file, program, spirv.empty() ? "is missing, is too old, or refused this file" : "is older"));
    }
    if (const std::string fault = compile::fault_in(made.spirv); !fault.empty())
        throw InputError(fmt::format("{}: vkd3d-compiler makes invalid SPIR-V of it: {}", file, fault));
    const Bytes listing = run("d3d-asm");
    made.listing.assign(listing.begin(), listing.end());
    std::erase(made.listing, '\r');
    return made;
}

/// vkd3d counts an instruction as a line, and prints a table of constants on several.
std::string with_tables_on_one_line(std::string listing) {
    int depth = 0;
    for (char& c : listing) {
        depth += c == '{' ? 1 : c == '}' ? -1 : 0;
        if (c == '\n' && depth > 0) c = ' ';
    }
    return listing;
}

/// vkd3d's lines for DXIL are not those of its listing, so there the SPIR-V's own text stands as the source.
std::string number_by_own_text(compile::SpirvCode& code, compile::Id file) {
    std::erase_if(code.functions, [](const compile::Instruction& in) { return in.op == spv::OpLine; });
    std::string text;
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(code.words(), &text);
    std::vector<compile::Instruction> numbered;
    auto line = static_cast<std::uint32_t>(code.globals.size());
    for (const compile::Instruction& in : code.functions) {
        ++line;
        const bool frames = in.op == spv::OpFunction || in.op == spv::OpFunctionParameter ||
                            in.op == spv::OpVariable || in.op == spv::OpPhi;
        if (in.op == spv::OpStore || (in.type != 0 && !frames))
            numbered.push_back({.op = spv::OpLine, .operands = {file, line, 0}});
        numbered.push_back(in);
    }
    code.functions = std::move(numbered);
    return text;
}

}  // namespace

bool is_bytecode_file(const std::filesystem::path& file) {
    if (std::error_code error; !is_regular_file(file, error)) return false;
    std::array<std::uint8_t, 4> start{};
    open_input(file).read(reinterpret_cast<char*>(start.data()), start.size());
    return bytecode::is_direct3d9(start) || bytecode::is_container(start);
}

ShaderModulePtr compile_bytecode(const ShaderSource& source, const std::filesystem::path& file,
                                 std::optional<ShaderStage> stage, CompiledShader& compiled) {
    const std::string name = to_utf8(file);
    const auto given = source.texts.find(file);
    if (std::error_code error;
        given == source.texts.end() && file_size(file, error) > limits::spirv_bytes && !error)
        throw InputError(
            fmt::format("{}: the limit for bytecode is {} MiB", name, limits::spirv_bytes >> 20U));
    const Bytes bytes =
        given == source.texts.end() ? read_file(file) : Bytes(given->second.begin(), given->second.end());
    const bytecode::Records records = bytecode::read_records(bytes, name);
    if (stage && stage != records.stage) {
        throw InputError(
            fmt::format("{}: this is {}; give a pixel shader as `file`, and a vertex shader as `vertex`",
                        name, records.profile));
    }
    const Translation translation = run_vkd3d(bytes, records.format, name);
    compile::SpirvCode code(translation.spirv);
    compile::Id file_string = 0;
    for (compile::Instruction& in : code.globals) {
        if (in.op != spv::OpString) continue;
        in.set_text(0, name);
        file_string = in.result;
    }
    const bool dxil = records.format == bytecode::Records::Format::dxil;
    compile::Stage made{.module = {.stage = records.stage,
                                   .api = records.format == bytecode::Records::Format::direct3d9
                                              ? Api::direct3d9
                                              : Api::direct3d11}};
    made.module.sources = {
        {name, dxil ? number_by_own_text(code, file_string) : with_tables_on_one_line(translation.listing)}};
    made.module.profile = records.profile;
    made.module.counts = records.counts;
    bytecode::restore_interface(records, translation.listing, code, made, compiled);
    reflect(code, name, made);
    bytecode::name_varyings(records, code, made.module);
    compiled.files.insert(file);
    return std::make_shared<const ShaderModule>(std::move(made.module));
}

CompiledShader compile_bytecode_alone(const ShaderSource& source) {
    CompiledShader compiled;
    const ShaderModulePtr module = compile_bytecode(source, source.file, std::nullopt, compiled);
    (module->stage == ShaderStage::pixel ? compiled.pixel : compiled.vertex) = module;
    return compiled;
}

}  // namespace gt
