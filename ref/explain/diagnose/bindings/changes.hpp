#pragma once

#include <cstddef>
#include <vector>

#include "explain/diagnose/bindings/screen.hpp"
#include "explain/diagnose/diagnosis.hpp"

/// The ways in which a binding goes wrong.
namespace gt {

struct Change {
    Cause cause;
    SceneEdit edit;
    std::vector<std::size_t> textures;  // The slots through which alone it shows; empty if that is unknown.
    std::vector<Change> finer;          // Other forms of it, to try if it comes near.
    double loss = 1;                    // On the screen, once tried.
};

Cause swap_cause(const std::string& a, const std::string& b, const std::string& labels);

/// With `paint(texel, level, x, y)` applied to the levels of its file. Blocks become 8-bit texels.
TexturePtr painted(const TexturePtr& texture, const std::function<void(Texel&, int, int, int)>& paint);

/// Of one texture, of a family, or of two that are swapped.
std::vector<Change> texture_changes(const Slots& slots);

/// Of one sampler, or of a family.
std::vector<Change> sampler_changes(const Slots& slots);

std::vector<Change> input_changes(const Slots& slots);

/// Of what only built-in materials have: layers, techniques and switches. Only a `thorough` list has those
/// that build new textures.
std::vector<Change> built_in_changes(const Scene& scene, const Slots& slots, bool thorough);

/// Uniforms that are mistyped, transposed, swapped or rounded, each with its loss. A `thorough` search also
/// scans for a tiling, whose loss falls only within a texel of the answer.
std::vector<Change> fit_uniforms(const Screen& screen, const Slots& slots, bool thorough);

}  // namespace gt
