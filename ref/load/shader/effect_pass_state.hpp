#pragma once

#include "load/shader/effect_states.hpp"

namespace gt {

/// The states of an effect's pass, in the words of Direct3D 9, 10 or 11. What it does not name stays as the
/// scene has it. `clockwise` says which way the engine's front faces run on screen. Refuses a state that we
/// cannot draw.
RenderState effect_pass_state(const EffectStates& states, bool clockwise);

}  // namespace gt
