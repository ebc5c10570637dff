#pragma once

#include "shader/compile/tokens.hpp"

/// Parts HLSL from what only Direct3D's effect framework reads, which glslang does not take.
namespace gt::compile {

/// "compile ps_2_0 Function(arguments)"
struct ShaderCall {
    std::string profile;
    std::string function;  // Empty if the pass has no such stage.
    std::vector<Tokens> arguments;
};

struct EffectPass {
    std::string name;
    ShaderCall vertex, pixel;
    StateBlock state;
    bool other_stages = false;  // Geometry, hull or domain.
};

struct EffectTechnique {
    std::string name;
    StateBlock annotations;
    std::vector<EffectPass> passes;
};

struct Declaration {
    std::string function;  // Empty for anything else.
    Tokens tokens;
};

/// A uniform's initialiser is stored in a static variable of its name with this in front.
inline constexpr std::string_view initial_prefix = "gt_initial_";

struct Effect {
    std::vector<Declaration> declarations;
    std::vector<EffectTechnique> techniques;
    std::map<std::string, StateBlock, std::less<>> sampler_states;
    std::set<std::string, std::less<>> textures;
};

/// What it does not understand is left for the compiler to refuse.
Effect parse_effect(TokenSpan tokens, const Sources& sources);

}  // namespace gt::compile
