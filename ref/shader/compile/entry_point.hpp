#pragma once

#include "shader/compile/effect_tokens.hpp"

namespace gt::compile {

/// The functions that give a colour, themselves or in a struct.
std::vector<std::string> pixel_functions(const Effect& effect);
std::vector<std::string> technique_names(const Effect& effect);

/// With no name, the only technique of an effect that has no `main`; else null.
const EffectTechnique* find_technique(const Effect& effect, const std::string& wanted,
                                      const Sources& sources);
const EffectPass& find_pass(const EffectTechnique& technique, const std::string& wanted);

/// The effect as plain HLSL for one call: its arguments in place, and only the functions that it reaches.
Tokens entry_code(Effect effect, const ShaderCall& call, const Sources& sources);

}  // namespace gt::compile
