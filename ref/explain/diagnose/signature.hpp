#pragma once

#include <string>
#include <vector>

#include "explain/diagnose/diagnosis.hpp"
#include "explain/diagnose/foot.hpp"

namespace gt {

/// What one foot shows. One cause is an answer; several are alike from where we stand.
struct Signature {
    std::vector<Cause> causes;
    std::string symptom;           // For several causes: what they have in common.
    std::string deciding_capture;  // And what would tell them apart.
    bool weak = false;             // A mesh that shows otherwise overrules it.
};

/// Empty for a foot that carries on the ground beside it.
std::vector<Signature> read_signatures(const Foot& foot, bool has_blend_off);

/// Whether tangent-space pages would show on this foot.
bool shows_slope(const Foot& foot);

/// Whether the top is seen to follow the mesh's own shape.
bool top_follows_mesh(const Foot& foot, bool has_blend_off);

}  // namespace gt
