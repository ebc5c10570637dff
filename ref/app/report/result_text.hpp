#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "judge/result.hpp"

/// Results in words, for terminals and logs. No text here ends in a newline.
namespace gt {

/// "PASS", "INCONCLUSIVE", "FAIL" or "ERROR".
std::string_view status_word(const SceneResult& scene);

/// "albedo: 1,912 pixels, by at most 0.31"
std::string layer_error_text(const LayerError& error);

/// "12 pixels within 9 x 2 from 34,18"
std::string region_text(const Region& region);

/// "splat.frag:12: weight is 0.4 at pixel 3,7, and was 0.5"
std::string shader_change_text(const ShaderChange& change);

/// The verdict's line, then the evidence and what to run next.
std::string scene_text(const SceneResult& scene);

struct Tally {
    int passed = 0;
    int inconclusive = 0;
    int failed = 0;
    int errors = 0;
};

Tally tally(const SuiteResult& suite);

/// "27 passed, 1 failed"
std::string tally_text(const SuiteResult& suite);

/// Missing shards and strays.
std::vector<std::string> suite_notes(const SuiteResult& suite);

/// The notes, then the tally.
std::string suite_text(const SuiteResult& suite);

}  // namespace gt
