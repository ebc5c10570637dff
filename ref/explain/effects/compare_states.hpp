#pragma once

#include "judge/compare/parts.hpp"
#include "shader/compile/compile.hpp"

namespace gt {

/// A block of an effect, with the shader whose uniforms its values may name.
struct StatesOf {
    const StateBlock& block;
    const CompiledShader& shader;
};

/// Its values in one spelling each. A state that is left out differs from one set to its default, since an
/// effect leaves it as the engine had it.
std::map<std::string, std::string> plain_states(const StatesOf& states);

/// Adds a change for each value that differs. `prefix` goes in front of its name.
void compare_states(const StatesOf& before, const StatesOf& after, ChangeKind kind, const std::string& prefix,
                    std::vector<PartChange>& changes);

}  // namespace gt
