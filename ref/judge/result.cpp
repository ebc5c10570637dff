#include "judge/result.hpp"

#include <algorithm>
#include <array>

namespace gt {

std::string_view verdict_name(Verdict verdict) {
    constexpr std::array names{"pass", "inconclusive", "fail"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::string_view golden_state_name(GoldenState state) {
    constexpr std::array names{
        "same", "missing", "scene-changed", "renderer-changed", "shader-equivalent", "shader-changed"};
    return names.at(static_cast<std::size_t>(state));
}

void SceneResult::conclude(Verdict finding, const std::string& words) {
    if (summary.empty()) {
        summary = words;
    } else {
        summary = finding >= verdict ? words + "; " + summary : summary + "; " + words;
    }
    verdict = std::max(verdict, finding);
}

Verdict suite_verdict(const SuiteResult& suite) {
    Verdict worst = suite.missing_shards.empty() ? Verdict::pass : Verdict::fail;
    for (const SceneResult& scene : suite.scenes) worst = std::max(worst, scene.verdict);
    return suite.not_judged.empty() ? worst : std::max(worst, Verdict::inconclusive);
}

}  // namespace gt
