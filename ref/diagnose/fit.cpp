#include "diagnose/fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "math/functions.hpp"

namespace gt {
namespace {

/// Pseudo-Huber: squares inside the bounds, and distances beyond them, where an edge pixel may lie.
double robust_loss(const std::vector<double>& residuals) {
    double loss = 0;
    for (const double r : residuals) loss += sqrt(1 + r * r) - 1;
    return loss;
}

// A residual at its bound adds 0.41 to the loss, so a rounder value may cost two or three of those.
constexpr double tidy_slack = 1;

double moved_by(const FitParameter& parameter, double value, double scales) {
    return parameter.positive ? value * exp2(scales * parameter.scale) : value + scales * parameter.scale;
}

double round_to_digits(double value, int digits) {
    if (value == 0) return 0;
    double up = 1;  // Powers of ten are exact, and their reciprocals are not.
    double down = 1;
    while (abs(value) * up < 1) up *= 10;
    while (abs(value) / down >= 10) down *= 10;
    for (int digit = 1; digit < digits; ++digit) up *= 10;
    return std::round(value * up / down) * down / up;
}

/// The Gauss-Newton step, in scales, with each residual weighted as robust_loss weighs it.
Eigen::VectorXd gauss_newton_step(const std::vector<double>& residuals, const GroupValues& slopes) {
    const auto count = static_cast<Eigen::Index>(slopes.size());
    Eigen::MatrixXd curvature = Eigen::MatrixXd::Identity(count, count) * 1e-3;  // Holds what has no effect.
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(count);
    for (std::size_t i = 0; i < residuals.size(); ++i) {
        const double weight = 1 / sqrt(1 + square(residuals[i]));
        for (Eigen::Index p = 0; p < count; ++p) {
            const double slope = weight * slopes[static_cast<std::size_t>(p)][i];
            gradient[p] -= slope * residuals[i];
            for (Eigen::Index q = 0; q <= p; ++q)
                curvature(p, q) += slope * slopes[static_cast<std::size_t>(q)][i];
        }
    }
    return curvature.llt().solve(gradient);
}

class Fitter {
public:
    using Model = std::function<GroupValues(const GroupValues&)>;

    Fitter(const std::vector<FitParameter>& parameters, const GroupValues& start, const Model& model)
        : parameters_(parameters), model_(model), start_(start), values_(start), residuals_(model(start)) {}

    void scan() {
        for (std::size_t p = 0; p < parameters_.size(); ++p) {
            const GroupValues from = values_;
            for (const double scales : parameters_[p].scan) offer(moved(from, p, scales), 0);
        }
    }

    /// Returns whether it gained enough to go on.
    bool descend() {
        constexpr double nudge = 1e-3;
        const double before = total_loss();
        std::vector<GroupValues> slopes(values_.size(), GroupValues(parameters_.size()));
        for (std::size_t p = 0; p < parameters_.size(); ++p) {
            GroupValues nudged = model_(moved(values_, p, nudge));
            for (std::size_t g = 0; g < values_.size(); ++g) {
                for (std::size_t i = 0; i < nudged[g].size(); ++i)
                    nudged[g][i] = (nudged[g][i] - residuals_[g][i]) / nudge;
                slopes[g][p] = std::move(nudged[g]);
            }
        }
        std::vector<Eigen::VectorXd> steps;
        for (std::size_t g = 0; g < values_.size(); ++g)
            steps.push_back(gauss_newton_step(residuals_[g], slopes[g]));

        const GroupValues from = values_;
        for (const double stride : {1.0, 2.0, 0.4}) {
            GroupValues trial = from;
            for (std::size_t g = 0; g < trial.size(); ++g) {
                const double reach = stride / max(steps[g].cwiseAbs().maxCoeff(), 1.0);
                for (std::size_t p = 0; p < parameters_.size(); ++p) {
                    trial[g][p] =
                        moved_by(parameters_[p], from[g][p], reach * steps[g][static_cast<Eigen::Index>(p)]);
                }
            }
            offer(trial, 0);
        }
        return total_loss() < 0.97 * before - 0.1;
    }

    /// First what the scene says, then ever more digits, to within a hundredth.
    void tidy() {
        for (std::size_t p = 0; p < parameters_.size(); ++p) {
            GroupValues trial = values_;
            for (std::size_t g = 0; g < trial.size(); ++g) trial[g][p] = start_[g][p];
            offer(trial, tidy_slack);
        }
        for (std::size_t p = 0; p < parameters_.size(); ++p) {
            for (int digits = 1; digits <= 4; ++digits) {
                GroupValues trial = values_;
                for (std::size_t g = 0; g < trial.size(); ++g) {
                    const double value = values_[g][p];
                    const double rounded = round_to_digits(value, digits);
                    if (value != start_[g][p] && abs(rounded - value) <= abs(value) / 100)
                        trial[g][p] = rounded;
                }
                offer(trial, tidy_slack);
            }
        }
    }

    const GroupValues& values() const { return values_; }

private:
    GroupValues moved(GroupValues values, std::size_t p, double scales) const {
        for (std::vector<double>& group : values) group[p] = moved_by(parameters_[p], group[p], scales);
        return values;
    }

    double total_loss() const {
        double loss = 0;
        for (const std::vector<double>& group : residuals_) loss += robust_loss(group);
        return loss;
    }

    /// Each group takes its part of `trial` if that raises its loss by less than `slack`, plus as many
    /// hundredths of the loss.
    void offer(const GroupValues& trial, double slack) {
        if (trial == values_) return;
        GroupValues residuals = model_(trial);
        for (std::size_t g = 0; g < trial.size(); ++g) {
            if (!(robust_loss(residuals[g]) < robust_loss(residuals_[g]) * (1 + slack / 100) + slack))
                continue;
            values_[g] = trial[g];
            residuals_[g] = std::move(residuals[g]);
        }
    }

    std::vector<FitParameter> parameters_;
    Model model_;
    GroupValues start_, values_, residuals_;
};

}  // namespace

GroupValues fit_parameters(const std::vector<FitParameter>& parameters, const GroupValues& start,
                           const std::function<GroupValues(const GroupValues&)>& residuals) {
    constexpr int most_steps = 12;
    Fitter fitter(parameters, start, residuals);
    fitter.scan();
    for (int step = 0; step < most_steps; ++step) {
        if (!fitter.descend()) break;
    }
    fitter.tidy();
    return fitter.values();
}

}  // namespace gt
