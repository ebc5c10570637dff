#pragma once

#include "explain/diagnose/fit.hpp"
#include "explain/diagnose/hypothesis.hpp"
#include "explain/diagnose/sample.hpp"

namespace gt {

/// Some numbers of a scene, in groups that show in separate pixels.
struct SceneNumbers {
    std::vector<FitParameter> parameters;
    GroupValues given;
    std::function<void(const GroupValues&, Scene&)> assign;
    std::function<std::size_t(const SamplePoint&)> group_of;
};

/// Fits a scene's numbers to a capture. All four arguments must outlive it.
class SceneFit {
public:
    SceneFit(const Hypothesis& base, const HypothesisTester& tester, const Sample& sample,
             const SceneNumbers& numbers);

    GroupValues solve() const;

    /// For each group, whether going half as far again from the given value, on these parameters, fits as
    /// well. The capture then shows the way that they changed, but not how far.
    std::vector<bool> open_ended(const GroupValues& found, std::size_t first, std::size_t count) const;

    Hypothesis with(const GroupValues& values) const;

private:
    /// One captured value of a shading layer. Its residual is counted in half-widths of its bounds.
    struct Term {
        std::size_t group, channel, point;
        double captured, unit;
    };

    GroupValues residuals(const GroupValues& values) const;
    std::vector<double> misfit(const GroupValues& values) const;

    const Hypothesis* base_;
    const HypothesisTester* tester_;
    const Sample* sample_;
    const SceneNumbers* numbers_;
    Sample few_;
    std::vector<Term> terms_;
};

}  // namespace gt
