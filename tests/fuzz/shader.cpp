// libFuzzer entry point for what we read of a shader ourselves: lines, includes, macros, and HLSL from its
// tokens to valid SPIR-V. glslang is left out, since it is not ours to mend.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "core/error.hpp"
#include "shader/compile/hlsl/lexer.hpp"
#include "shader/compile/hlsl/stages.hpp"
#include "shader/compile/macro_growth.hpp"
#include "shader/compile/reflect.hpp"

namespace {

void compile_and_validate(const gt::hlsl::Unit& unit, const gt::hlsl::EntryCall& call,
                          gt::ShaderStage stage) {
    gt::CompiledShader compiled;
    try {
        compile_stage(unit, call, stage, compiled);
    } catch (const gt::InputError&) {
        return;
    }
    const std::string fault =
        gt::compile::fault_in_module(compiled.pixel ? *compiled.pixel : *compiled.vertex);
    if (fault.empty()) return;
    std::fprintf(stderr, "invalid SPIR-V: %s\n", fault.c_str());
    std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using gt::ShaderStage;
    const std::string text(data, data + size);
    // A name that could lead to a file on this machine is left to the tests.
    if (text.find("include") != std::string::npos && text.find_first_of("/\\") != std::string::npos)
        return -1;
    const gt::ShaderSource source{.file = "no-such-folder/fuzz.fx",
                                  .texts = {{"no-such-folder/fuzz.fx", text}}};
    try {
        gt::compile::check_macro_growth(source, source.file, {});
        gt::hlsl::Unit unit(source, source.file, {});
        gt::compile::Sources& sources = unit.sources;
        sources.find(sources.main().alias, "");
        sources.find("fuzz.fx", sources.main().alias);
        sources.with_includes(sources.root());
        sources.switches();
        take_tokens(unit, gt::compile::tokens_of(sources.main().code));
        parse(unit);
        faults_of(unit);
        for (const ShaderStage stage : {ShaderStage::pixel, ShaderStage::vertex}) {
            for (const std::string& function : entry_points(unit, stage))
                compile_and_validate(unit, {.written = {.function = function}}, stage);
            for (const gt::hlsl::EntryCall& call : unit.calls) compile_and_validate(unit, call, stage);
        }
    } catch (const gt::InputError&) {
        // A refusal is a correct answer.
    }
    return 0;
}
