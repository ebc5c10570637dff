#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/error.hpp"
#include "core/files.hpp"
#include "shader/compile/languages.hpp"
#include "shader/compile/newer_spirv.hpp"

namespace gt::compile {
namespace {

Words read_words(const StageRequest& request) {
    const std::string file = to_utf8(request.file);
    const auto given = request.source.texts.find(request.file);
    const bool on_disk = given == request.source.texts.end();
    if (std::error_code error; on_disk && file_size(request.file, error) > limits::spirv_bytes && !error) {
        throw InputError(fmt::format("{}: the limit for SPIR-V is {} MiB", file, limits::spirv_bytes >> 20));
    }
    const Bytes bytes = on_disk ? read_file(request.file) : Bytes(given->second.begin(), given->second.end());
    Words words(bytes.size() / 4);
    if (!words.empty()) std::memcpy(words.data(), bytes.data(), 4 * words.size());
    if (words.empty() || bytes.size() % 4 != 0 || words[0] != spv::MagicNumber) {
        throw InputError(fmt::format(
            "{}: this is not SPIR-V, which is whole little-endian words that start with 0x07230203", file));
    }
    words = without_newer_remarks(words);
    if (const std::string fault = fault_in(words); !fault.empty()) {
        const std::string extensions = extensions_of(words);
        throw InputError(fmt::format(
            "{}: invalid SPIR-V{}: {}", file,
            extensions.empty()
                ? ""
                : fmt::format(", unless it needs an extension that is newer than we read (it has {:.300})",
                              extensions),
            fault));
    }
    return words;
}

/// Leaves one entry point, and none of the others' inputs and outputs in the stage's lists.
Words keep_entry_point(SpirvCode& code, const StageRequest& request) {
    const bool vertex = request.stage == ShaderStage::vertex;
    std::vector<Instruction> candidates;
    std::string names;
    for (const Instruction& in : code.globals) {
        if (in.op != spv::OpEntryPoint ||
            in.operands[0] != (vertex ? spv::ExecutionModelVertex : spv::ExecutionModelFragment))
            continue;
        candidates.push_back(in);
        names += (names.empty() ? "" : ", ") + in.text(2);
    }
    const std::string wanted = !request.entry.empty()   ? request.entry
                               : candidates.size() == 1 ? candidates[0].text(2)
                                                        : "main";
    const auto kept = std::ranges::find(candidates, wanted, [](const Instruction& in) { return in.text(2); });
    if (kept == candidates.end()) {
        throw InputError(fmt::format("{}: there is no {} entry point {}; it has {}", to_utf8(request.file),
                                     vertex ? "vertex" : "fragment", wanted, names.empty() ? "none" : names));
    }
    std::erase_if(code.globals, [&](const Instruction& in) {
        const bool mode = in.op == spv::OpExecutionMode || in.op == spv::OpExecutionModeId;
        return in.op == spv::OpEntryPoint ? in.operands != kept->operands
                                          : mode && in.operands[0] != kept->operands[1];
    });
    const auto interface = std::span(kept->operands).subspan(3 + wanted.size() / 4);
    return {interface.begin(), interface.end()};
}

}  // namespace

Stage read_spirv(const StageRequest& request, Api api) {
    SpirvCode code(read_words(request));
    const Words interface = keep_entry_point(code, request);
    const SpirvIndex index(code);
    Stage stage{.module = {.stage = request.stage, .api = api}, .files = {request.file}};
    std::vector<SourceFile>& sources = stage.module.sources;
    for (const Instruction& in : code.globals) {
        if (in.op == spv::OpExecutionMode && in.operands[1] == spv::ExecutionModeOriginLowerLeft)
            stage.module.api = Api::opengl;
        if (in.op == spv::OpSource && in.operands[0] == spv::SourceLanguageHLSL)
            stage.module.api = Api::direct3d11;
        if (in.op == spv::OpSource && in.operands.size() > 3)
            sources.push_back({index[in.operands[2]].text(0), in.text(3)});
        if (in.op == spv::OpSourceContinued && !sources.empty()) sources.back().text += in.text(0);
    }
    if (sources.empty()) sources.push_back({to_utf8(request.file), ""});
    reflect(code, to_utf8(request.file), stage);
    for (auto* varyings : {&stage.module.inputs, &stage.module.outputs}) {
        std::erase_if(*varyings, [&](const auto& varying) {
            return std::ranges::count(interface, varying.span.variable) == 0;
        });
    }
    for (const VaryingDeclaration& output : stage.module.outputs) {
        if (output.location < 0)
            throw InputError(
                fmt::format("{}: the output {} has no location", to_utf8(request.file), output.name));
    }
    return stage;
}

}  // namespace gt::compile
