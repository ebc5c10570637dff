#pragma once

#include "load/assets.hpp"
#include "shader/compile/compile.hpp"

namespace gt {

/// The keys of a shader's table that say what to compile.
ShaderSource read_source(const Setting& settings, Assets& assets);

/// Adds NAME or NAME=VALUE. Throws InputError if it is neither.
void add_define(Defines& defines, std::string_view assignment);

/// Puts the swap's file and defines in each source that it replaces, and says which those were.
std::vector<bool> apply_swap(const ShaderSwap& swap, std::vector<ShaderSource>& sources);

/// Compiles, and records the files read.
CompiledShader compile_recorded(const ShaderSource& source, Assets& assets);

/// With no prelude, the game's d3d9states.compat is one, if it lies beside an effect or in an included
/// folder. Refuses the game's own effect without it.
ShaderSource with_games_prelude(ShaderSource source);

}  // namespace gt
