#include "explain/diagnose/score.hpp"

#include <cmath>

namespace gt {
namespace {

/// From 0 towards 1, and a half at an error that is just plain to see.
double soft_error(double error) {
    constexpr double plain = 5.0 / 255;
    return std::isfinite(error) ? error / (error + plain) : 1;
}

/// 0 if the layer is inside its bounds. NaN is inside only where the hypothesis expects it or can say
/// nothing.
double point_misfit(const HypothesisTester& tester, const LayerMistakes& mistakes, std::size_t layer,
                    Pixel pixel, const Bounds& bounds, std::size_t point) {
    double worst = 0;
    for (std::size_t k = 0; k < tester.layers()[layer].channels.size(); ++k) {
        const std::size_t channel = tester.layers()[layer].first + k;
        if (!tester.has(channel)) continue;
        const ValueRange captured = tester.captured(mistakes, channel, pixel);
        const double low = bounds.low.channels[channel].values[point];
        const double high = bounds.high.channels[channel].values[point];
        if (std::isnan(captured.low)) {
            if (std::isfinite(high - low)) return 1;
        } else if (std::isnan(low)) {
            if (std::isfinite(captured.low)) return 1;  // An integer format stores NaN as its lowest code.
        } else {
            worst = max(max(low - captured.high, captured.low - high), worst);
        }
    }
    return worst > 0 ? 0.25 + 0.75 * soft_error(worst) : 0;
}

}  // namespace

std::vector<double> point_misfits(const HypothesisTester& tester, const Hypothesis& hypothesis,
                                  const Sample& sample) {
    const Bounds bounds = tester.bounds(hypothesis, sample.pixels);
    std::vector<double> misfits(sample.pixels.size());
    for (std::size_t i = 0; i < misfits.size(); ++i) {
        for (std::size_t layer = 0; layer < tester.layers().size(); ++layer) {
            misfits[i] +=
                point_misfit(tester, hypothesis.mistakes(layer), layer, sample.pixels[i], bounds, i);
        }
    }
    return misfits;
}

Score score_hypothesis(const HypothesisTester& tester, const Hypothesis& hypothesis, const Sample& sample) {
    const std::vector<double> misfits = point_misfits(tester, hypothesis, sample);
    Score score;
    double failed = 0;
    double left = 0;
    for (std::size_t i = 0; i < misfits.size(); ++i) {
        const double misfit = misfits[i];
        const SamplePoint& point = sample.points[i];
        score.misfit += misfit;
        if (misfit > 0) {
            score.outside.push_back(i);
            left += point.weight;
        }
        if (point.failed) {
            failed += point.weight;
            if (misfit == 0) score.mended += point.weight;
        }
    }
    score.explained = saturate(1 - left / max(failed, 1.0));
    score.mended /= max(failed, 1.0);
    return score;
}

double layer_misfit(const HypothesisTester& tester, const LayerMistakes& mistakes, std::size_t layer,
                    const Sample& sample, const Bounds& bounds) {
    double misfit = 0;
    for (std::size_t i = 0; i < sample.pixels.size(); ++i) {
        misfit += point_misfit(tester, mistakes, layer, sample.pixels[i], bounds, i);
    }
    return misfit;
}

double mean_distance(const HypothesisTester& tester, const Hypothesis& hypothesis, const Sample& sample,
                     std::size_t from_channel) {
    const Image expected = tester.expected(hypothesis, sample.pixels);
    double sum = 0;
    double weights = 0;
    for (std::size_t channel = from_channel; channel < tester.channel_count(); ++channel) {
        if (!tester.has(channel)) continue;
        const LayerMistakes mistakes = hypothesis.mistakes(tester.layer_of(channel));
        for (std::size_t i = 0; i < sample.pixels.size(); ++i) {
            const double ours = expected.channels[channel].values[i];
            const double theirs = tester.captured_value(mistakes, channel, sample.pixels[i]);
            const bool both_lost = !std::isfinite(ours) && std::isnan(theirs);
            sum += both_lost ? 0 : sample.points[i].weight * soft_error(abs(ours - theirs));
            weights += sample.points[i].weight;
        }
    }
    return sum / max(weights, 1e-30);
}

}  // namespace gt
