#pragma once

#include "core/toml/setting.hpp"
#include "unreal/translate/translate.hpp"

/// Each refuses a name that the material lacks, unless it is `lenient`.
namespace gt {

/// Lays a table of `uniforms` over the instance's own overrides.
void override_parameters(const Setting& table, unreal::Project& project, bool lenient,
                         unreal::Material& material);

std::map<std::string, unreal::Range> read_ranges(const Setting& table, unreal::Project& project,
                                                 const unreal::Material& material, bool lenient);

}  // namespace gt
