#include "explain/diagnose/fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "core/math/functions.hpp"

namespace gt {
namespace {

/// Pseudo-Huber: squares inside the bounds, and distances beyond them, where an edge pixel may lie.
double robust_loss(const std::vector<double>& residuals) {
    double loss = 0;
    for (const double r : residuals) loss += sqrt(1 + r * r) - 1;
    return loss;
}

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
        : parameters_(parameters), model_(model), values_(start), residuals_(model(start)) {}

    void scan() {
        const GroupValues from = values_;
        for (std::size_t p = 0; p < parameters_.size(); ++p) {
            for (const double scales : parameters_[p].scan) offer(moved(from, p, scales));
        }
    }

    const GroupValues& settle() {
        constexpr int most_steps = 12;
        for (int step = 0; step < most_steps; ++step) {
            if (!descend()) break;
        }
        return values_;
    }

private:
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
            offer(trial);
        }
        // Near the answer most of the loss is the device's own error, and what is left to gain is small
        // beside it.
        const bool near = before < count_residuals() * 0.2;
        return total_loss() < (near ? 0.998 : 0.97) * before - 0.1;
    }

    GroupValues moved(GroupValues values, std::size_t p, double scales) const {
        for (std::vector<double>& group : values) group[p] = moved_by(parameters_[p], group[p], scales);
        return values;
    }

    double count_residuals() const {
        std::size_t count = 0;
        for (const std::vector<double>& group : residuals_) count += group.size();
        return static_cast<double>(count);
    }

    double total_loss() const {
        double loss = 0;
        for (const std::vector<double>& group : residuals_) loss += robust_loss(group);
        return loss;
    }

    /// Each group takes its part of `trial` if that lowers its loss.
    void offer(const GroupValues& trial) {
        GroupValues residuals = model_(trial);
        for (std::size_t g = 0; g < trial.size(); ++g) {
            if (!(robust_loss(residuals[g]) < robust_loss(residuals_[g]))) continue;
            values_[g] = trial[g];
            residuals_[g] = std::move(residuals[g]);
        }
    }

    std::vector<FitParameter> parameters_;
    Model model_;
    GroupValues values_, residuals_;
};

GroupValues tidied(const std::vector<FitParameter>& parameters, const GroupValues& start, GroupValues values,
                   const FitModel& model) {
    std::vector<double> misfits = model.misfit(values);
    const auto propose = [&](std::size_t p,
                             const std::function<double(double value, double given)>& simpler) {
        GroupValues trial = values;
        for (std::size_t g = 0; g < trial.size(); ++g) {
            if (values[g][p] != start[g][p]) trial[g][p] = simpler(values[g][p], start[g][p]);
        }
        if (trial == values) return;
        const std::vector<double> tried = model.misfit(trial);
        for (std::size_t g = 0; g < trial.size(); ++g) {
            if (tried[g] > 1.02 * misfits[g]) continue;  // The slack counts only beside another fault.
            values[g] = trial[g];
            misfits[g] = tried[g];
        }
    };
    const auto restore = [&] {
        for (std::size_t p = parameters.size(); p-- > 0;)
            propose(p, [](double, double given) { return given; });
    };
    restore();
    for (std::size_t p = 0; p < parameters.size(); ++p) {
        const double nothing = parameters[p].positive ? 0 : parameters[p].scale / 200;
        propose(p, [&](double value, double) { return abs(value) < nothing ? 0 : value; });
        for (int digits = 1; digits <= 5; ++digits) {
            propose(p, [&](double value, double) {
                const double rounded = round_to_digits(value, digits);
                return abs(rounded - value) <= abs(value) / 200 ? rounded : value;
            });
        }
    }
    restore();  // One may have been making up for another's last digits.
    return values;
}

/// Beside a large slip, a slight one is the fit making up for the device's error: nobody mistypes so little.
GroupValues without_slight_changes(const GroupValues& start, GroupValues values) {
    constexpr double slight = 0.02;
    constexpr double large = 0.2;
    for (std::size_t g = 0; g < values.size(); ++g) {
        std::vector<double> changes;
        for (std::size_t p = 0; p < values[g].size(); ++p) {
            const double size = max(abs(values[g][p]), abs(start[g][p]));
            changes.push_back(size == 0 ? 0 : abs(values[g][p] - start[g][p]) / size);
        }
        if (std::ranges::max(changes) < large) continue;
        for (std::size_t p = 0; p < changes.size(); ++p) {
            if (changes[p] < slight) values[g][p] = start[g][p];
        }
    }
    return values;
}

}  // namespace

GroupValues fit_parameters(const std::vector<FitParameter>& parameters, const GroupValues& start,
                           const FitModel& model) {
    Fitter fitter(parameters, start, model.residuals);
    fitter.scan();
    GroupValues found = tidied(parameters, start, fitter.settle(), model);
    const GroupValues fewer = without_slight_changes(start, found);
    if (fewer == found) return found;

    // Fit the large slips again, with the rest held.
    const auto held = [&](GroupValues values) {
        for (std::size_t g = 0; g < values.size(); ++g) {
            for (std::size_t p = 0; p < parameters.size(); ++p) {
                if (fewer[g][p] == start[g][p]) values[g][p] = start[g][p];
            }
        }
        return values;
    };
    Fitter again(parameters, fewer, [&](const GroupValues& values) { return model.residuals(held(values)); });
    return tidied(parameters, start, held(again.settle()), model);
}

}  // namespace gt
