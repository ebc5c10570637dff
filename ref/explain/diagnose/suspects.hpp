#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "explain/diagnose/hypothesis.hpp"
#include "explain/diagnose/sample.hpp"

namespace gt {

/// Adds a cause to a hypothesis, in whichever of its forms suits the sample; empty if none does.
using Suspect =
    std::function<std::optional<Hypothesis>(const Hypothesis&, const HypothesisTester&, const Sample&)>;

Hypothesis with_fault(Hypothesis hypothesis, Fault fault);

/// The faults that apply to the scene, then the material's switches.
std::vector<Suspect> shader_suspects(const Scene& scene);

/// Mistakes made in taking or saving a capture.
std::vector<Suspect> capture_suspects();

/// Mistyped parameters. Each takes many renders.
std::vector<Suspect> parameter_suspects(const Scene& scene);

/// The few changes to a texture, sampler, uniform or input that bring the sample nearest, out of hundreds.
/// Unless `thorough`, the slowest kinds are left out.
std::vector<Hypothesis> binding_leads(const HypothesisTester& tester, const Scene& scene, Sample sample,
                                      bool thorough);

}  // namespace gt
