#include "explain/diagnose/scene_fit.hpp"

#include <cmath>

#include "explain/diagnose/score.hpp"

namespace gt {

SceneFit::SceneFit(const Hypothesis& base, const HypothesisTester& tester, const Sample& sample,
                   const SceneNumbers& numbers)
    : base_(&base), tester_(&tester), sample_(&sample), numbers_(&numbers), few_(sample.thinned(600)) {
    constexpr double finest = 0.5 / 255;
    const Bounds bounds = tester.bounds(base, few_.pixels);
    for (std::size_t channel = first_channel("fade"); channel < built_in_channels.size(); ++channel) {
        if (!tester.has(channel)) continue;
        for (std::size_t i = 0; i < few_.pixels.size(); ++i) {
            const double value =
                tester.captured_value(base.mistakes(tester.layer_of(channel)), channel, few_.pixels[i]);
            const double width =
                bounds.high.channels[channel].values[i] - bounds.low.channels[channel].values[i];
            if (!std::isfinite(value + width)) continue;
            terms_.push_back({numbers.group_of(few_.points[i]), channel, i, value, width / 2 + finest});
        }
    }
}

GroupValues SceneFit::solve() const {
    return fit_parameters(numbers_->parameters, numbers_->given,
                          {[this](const GroupValues& values) { return residuals(values); },
                           [this](const GroupValues& values) { return misfit(values); }});
}

std::vector<bool> SceneFit::open_ended(const GroupValues& found, std::size_t first, std::size_t count) const {
    GroupValues further = found;
    for (std::size_t g = 0; g < found.size(); ++g) {
        for (std::size_t p = first; p < first + count; ++p) {
            const double given = numbers_->given[g][p];
            double& value = further[g][p];
            value =
                numbers_->parameters[p].positive ? value * sqrt(value / given) : value + (value - given) / 2;
        }
    }
    std::vector<bool> open;
    for (const double group : misfit(further)) open.push_back(group == 0);
    return open;
}

Hypothesis SceneFit::with(const GroupValues& values) const {
    Hypothesis hypothesis = *base_;
    numbers_->assign(values, hypothesis.scene);
    return hypothesis;
}

GroupValues SceneFit::residuals(const GroupValues& values) const {
    const Image expected = tester_->expected(with(values), few_.pixels);
    GroupValues residuals(values.size());
    for (const Term& term : terms_) {
        const double error = expected.channels[term.channel].values[term.point] - term.captured;
        residuals[term.group].push_back((std::isfinite(error) ? error : 1) / term.unit);
    }
    return residuals;
}

std::vector<double> SceneFit::misfit(const GroupValues& values) const {
    const std::vector<double> misfits = point_misfits(*tester_, with(values), *sample_);
    std::vector<double> sums(values.size());
    for (std::size_t i = 0; i < misfits.size(); ++i)
        sums[numbers_->group_of(sample_->points[i])] += misfits[i];
    return sums;
}

}  // namespace gt
