#pragma once

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "shader/compile/compile.hpp"
#include "shader/compile/spirv_code.hpp"
#include "support/refusal.hpp"

namespace gt::test {

template <class Declaration>
Declaration named(const std::vector<Declaration>& all, const std::string& name) {
    const auto found = std::ranges::find(all, name, &Declaration::name);
    if (found == all.end()) throw std::logic_error(name + " is not declared");
    return *found;
}

/// "FILE:LINE" of each instruction of one kind.
inline std::set<std::string> places_of(const ShaderModule& module, spv::Op op) {
    const compile::SpirvCode code(module.spirv);
    const compile::SpirvIndex index(code);
    std::set<std::string> places;
    std::string place;
    for (const compile::Instruction& in : code.functions) {
        if (in.op == spv::OpLine)
            place = index[in.operands[0]].text(0) + ":" + std::to_string(in.operands[1]);
        if (in.op == op) places.insert(place);
    }
    return places;
}

}  // namespace gt::test
