#pragma once

#include "shader/program/lower.hpp"

namespace gt::shader {

/// All that a stage gives: its outputs, and its position or whether it discards.
inline std::vector<Wanted> all_results(const ShaderModule& module) {
    std::vector<Wanted> wanted{
        {module.stage == ShaderStage::vertex ? Wanted::Kind::position : Wanted::Kind::discarded}};
    for (std::size_t i = 0; i < module.outputs.size(); ++i) wanted.push_back({Wanted::Kind::output, i});
    return wanted;
}

}  // namespace gt::shader
