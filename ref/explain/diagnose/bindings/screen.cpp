#include "explain/diagnose/bindings/screen.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "explain/diagnose/measures.hpp"

namespace gt {

Screen::Screen(const HypothesisTester& tester, const Scene& scene, Sample sample)
    : tester_(&tester), scene_(&scene), sample_(std::move(sample)) {
    const Bounds bounds = tester.bounds({.scene = scene}, sample_.pixels);
    std::vector<double> excesses;
    for (std::size_t channel = 0; channel < tester.channel_count(); ++channel) {
        for (std::size_t i = 0; tester.has(channel) && i < sample_.pixels.size(); ++i) {
            const ValueRange captured = tester.captured({}, channel, sample_.pixels[i]);
            const double value = tester.captured_value({}, channel, sample_.pixels[i]);
            const double low = bounds.low.channels[channel].values[i];
            const double high = bounds.high.channels[channel].values[i];
            const double excess = std::isnan(value) ? 1 : max(low - captured.high, captured.low - high);
            const bool clipped = std::isinf(captured.high - captured.low);
            if (!std::isfinite(high - low) || (excess <= 0 && channel < geometry_channels)) continue;
            if (clipped && excess <= 0) continue;
            const double rounding = clipped || std::isnan(value) ? 0 : captured.high - captured.low;
            terms_.push_back({channel, i, value, (high - low + rounding) / 2, excess > 0});
            if (excess > 0) excesses.push_back(excess);
        }
    }
    // So that no term with tight bounds outweighs the rest, and yet a slight fault stands out.
    const double finest = excesses.empty() ? 1 : min(0.5 / 255, quantile(excesses, 0.5) / 4);
    for (Term& term : terms_) term.unit += finest;
    as_given_ = residuals([](Scene&) {});
    loss_as_given_ = max(loss(as_given_), 1e-9);
}

Screen::Terms Screen::residuals(const SceneEdit& edit) const {
    Hypothesis hypothesis{.scene = *scene_};
    Image frame;
    try {
        edit(hypothesis.scene);
        frame = tester_->expected(hypothesis, sample_.pixels);
    } catch (const InputError&) {
        frame = {};  // Such as a loop that a mistyped count makes endless.
    }
    Terms residuals;
    for (const Term& term : terms_) {
        const double value =
            frame.channels.empty() ? HUGE_VAL : frame.channels[term.channel].values[term.point];
        const double error = std::isnan(term.captured) && !std::isfinite(value) ? 0 : value - term.captured;
        residuals.push_back((std::isfinite(error) ? error : 1) / term.unit);
    }
    return residuals;
}

double Screen::loss(const Terms& residuals) const {
    double sum = 0;
    for (const double r : residuals) sum += sqrt(1 + r * r) - 1;
    return sum / loss_as_given_;
}

Screen::Effect Screen::effect(std::span<const SceneEdit> edits) const {
    Effect effect{Terms(terms_.size())};
    for (const SceneEdit& edit : edits) {
        const Terms moved = residuals(edit);
        double along = 0;
        double moves = 0;
        double errors = 0;
        for (std::size_t i = 0; i < terms_.size(); ++i) {
            const double move = moved[i] - as_given_[i];
            effect.reach[i] = max(effect.reach[i], abs(move));
            if (!terms_[i].failed) continue;
            along += softened(move) * softened(as_given_[i]);
            moves += abs(move);
            errors += abs(as_given_[i]);
        }
        effect.agreement = max(effect.agreement, abs(along) / max(sqrt(moves * errors), 1e-30));
    }
    return effect;
}

double Screen::total_error() const {
    double sum = 0;
    for (const double error : as_given_) sum += abs(error);
    return sum;
}

double Screen::share_moved(const Terms& reach, double share) const {
    double failed = 0;
    double moved = 0;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
        failed += terms_[i].failed ? 1 : 0;
        moved += terms_[i].failed && reach[i] > share * abs(as_given_[i]) ? 1 : 0;
    }
    return moved / max(failed, 1.0);
}

double Screen::likeness(const Terms& reach) const {
    double both = 0;
    double moved = 0;
    double wrong = 0;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
        both += sqrt(reach[i] * abs(as_given_[i]));
        moved += reach[i];
        wrong += abs(as_given_[i]);
    }
    return both / max(sqrt(moved * wrong), 1e-30);
}

}  // namespace gt
