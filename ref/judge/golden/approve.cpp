#include "judge/golden/approve.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/output_guard.hpp"
#include "judge/check_scene.hpp"
#include "judge/golden/golden.hpp"

namespace gt {
namespace {

Approval what_would_change(const std::filesystem::path& golden, const Scene& scene, const Rendered& rendered,
                           bool simd) {
    GoldenComparison old;
    try {
        reading_earlier_output([&] { old = compare_golden(golden, scene, rendered, simd); });
    } catch (const InputError& error) {
        return {"changed", fmt::format("replaces a golden that could not be read ({})", error.what())};
    }
    if (old.verdict.state == GoldenState::missing) return {"new", to_utf8(golden)};
    if (old.verdict.state != GoldenState::same)
        return {"changed", golden_summary(old.verdict), old.verdict.changes};
    if (!old.same_inputs) return {"changed", "the scene changed in a way that does not show"};
    return {"unchanged", golden_summary(old.verdict)};
}

}  // namespace

Approval approve(const std::filesystem::path& golden, const Scene& scene, RenderOptions options) {
    options.hash = true;
    const Rendered rendered = render(scene, options);
    if (const std::string lost = why_not_finite(scene, rendered.frame); !lost.empty())
        throw InputError(
            fmt::format("{}: not approved, since its golden would gate nothing: {}", scene.name, lost));
    Approval approval = what_would_change(golden, scene, rendered, options.simd);
    // One that a killed run left aside has to come back under its own name.
    if (approval.change != "unchanged" || !std::filesystem::exists(golden))
        write_golden(golden, scene, rendered);
    if (const std::string undrawn = why_undrawn(scene, rendered.frame); !undrawn.empty())
        approval.summary += "; but it cannot pass, since " + undrawn;
    return approval;
}

}  // namespace gt
