#include "shader/compile/later_models.hpp"

#include <set>

#include "shader/compile/spirv_code.hpp"

namespace gt {

ShaderModulePtr by_later_models(const ShaderModulePtr& module) {
    if (module == nullptr || module->api != Api::direct3d9) return module;
    compile::SpirvCode code(module->spirv);
    std::set<compile::Id> marked;
    for (const compile::Instruction& in : code.globals) {
        if (in.op == spv::OpName && in.text(1) == direct3d9_mark) marked.insert(in.operands[0]);
    }
    if (marked.empty()) return module;
    for (compile::Instruction& in : code.functions) {
        if (marked.contains(in.result)) in = {spv::OpCopyObject, in.type, in.result, {in.operands.back()}};
    }
    ShaderModule later = *module;
    later.spirv = code.words();
    return std::make_shared<const ShaderModule>(std::move(later));
}

}  // namespace gt
