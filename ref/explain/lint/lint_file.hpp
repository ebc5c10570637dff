#pragma once

#include "explain/lint/lint.hpp"
#include "load/shader/starter_scene.hpp"

namespace gt {

struct FileLint {
    std::vector<LintFinding> findings;
    std::vector<std::string> refusals;  // What we could not judge.
    std::vector<std::string> notes;
    std::size_t techniques = 0;
};

/// Compiles all of an effect, and checks each pass against its profile. A lone shader is also drawn, in the
/// scene that `init` would guess.
FileLint lint_file(const ShaderHints& hints, const LoadOptions& options);

}  // namespace gt
