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

/// `residuals` are in units of what the capture may be off by. Of the values that fit about as well, the
/// result has those of `start` where it can, and else the roundest.
GroupValues fit_parameters(const std::vector<FitParameter>& parameters, const GroupValues& start,
                           const std::function<GroupValues(const GroupValues&)>& residuals);

}  // namespace gt
