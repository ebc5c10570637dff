#include "judge/golden/bare_spirv.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "shader/compile/spirv_code.hpp"

namespace gt {
namespace {

bool is_about_source(const compile::Instruction& in) {
    return in.op == spv::OpSource || in.op == spv::OpSourceContinued || in.op == spv::OpSourceExtension ||
           in.op == spv::OpModuleProcessed;
}

}  // namespace

std::vector<std::uint32_t> without_sources(std::span<const std::uint32_t> spirv) {
    compile::SpirvCode code(spirv);
    std::erase_if(code.globals, is_about_source);
    for (compile::Instruction& in : code.globals) {
        if (in.op != spv::OpString) continue;
        const std::string path = in.text(0);
        in.set_text(0, path.substr(path.find_last_of("/\\") + 1));
    }
    return code.words();
}

std::vector<std::uint32_t> without_places(std::span<const std::uint32_t> spirv) {
    compile::SpirvCode code(spirv);
    for (auto* part : {&code.globals, &code.functions}) {
        std::erase_if(*part, [](const compile::Instruction& in) {
            return is_about_source(in) || in.op == spv::OpString || in.op == spv::OpLine ||
                   in.op == spv::OpNoLine;
        });
    }
    std::ranges::fill(code.header, 0);
    return code.words();
}

}  // namespace gt
