#pragma once

#include "load/shader/effect_states.hpp"

namespace gt {

/// A pass's states with those of the objects that it sets, as Direct3D 10 and 11 have them, in one block.
StateBlock flat_pass_state(const CompiledShader& shader);

/// Red is 1, and alpha 8.
int effect_mask_bits(const EffectStates& states, std::string_view key);

/// The states of an effect's pass, in the words of Direct3D 9, 10 or 11. What it does not name stays as the
/// scene has it. `clockwise` says which way the engine's front faces run on screen. Refuses a state that we
/// cannot draw.
RenderState effect_pass_state(const EffectStates& states, bool clockwise);

}  // namespace gt
