#pragma once

#include <functional>
#include <vector>

/// Robust least squares for a model that can only be run, not differentiated. Independent groups, such as
/// the meshes of a scene, are fitted side by side so that one run serves them all.
namespace gt {

using GroupValues = std::vector<std::vector<double>>;  // For each group, its parameters or its residuals.

struct FitParameter {
    bool positive = false;     // Fitted by its logarithm.
    double scale = 1;          // A large change: of the value, or of its log2 if positive.
    std::vector<double> scan;  // Changes to try first, in scales, so as to start near the answer.
};

struct FitModel {
    /// In units of what the capture may be off by.
    std::function<GroupValues(const GroupValues&)> residuals;

    /// For each group, how badly it breaks its bounds.
    std::function<std::vector<double>(const GroupValues&)> misfit;
};

/// A device's legal error pulls least squares a little. So, of the values that break the bounds no more,
/// the result has those of `start` where it can, and else the roundest within half a per cent.
/// A change under 2 % is not reported beside one over 20 %.
GroupValues fit_parameters(const std::vector<FitParameter>& parameters, const GroupValues& start,
                           const FitModel& model);

}  // namespace gt
