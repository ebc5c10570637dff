#pragma once

#include <span>
#include <vector>

#include "explain/diagnose/bindings/slots.hpp"
#include "explain/diagnose/hypothesis.hpp"
#include "explain/diagnose/sample.hpp"

namespace gt {

/// Holds edits of a scene against a few hundred pixels, by exact values, which cost far less than bounds.
/// A term is one captured channel of one pixel.
class Screen {
public:
    using Terms = std::vector<double>;

    /// `tester` and `scene` must outlive it.
    Screen(const HypothesisTester& tester, const Scene& scene, Sample sample);

    /// The edited scene's values less the capture's, in units of what each may be off by. A scene that cannot
    /// be drawn is far off everywhere.
    Terms residuals(const SceneEdit& edit) const;

    /// Of the scene as given, which has 1.
    double loss(const Terms& residuals) const;
    double loss(const SceneEdit& edit) const { return loss(residuals(edit)); }

    /// The sum of the terms' sizes in the scene as given.
    double total_error() const;

    struct Effect {
        Terms reach;  // The most that any of the edits moves each term.

        /// From 0 to 1: the most that one of them moves the terms as the errors lie, or the opposite way.
        double agreement = 0;
    };
    Effect effect(std::span<const SceneEdit> edits) const;

    /// The share of the failing terms that move by more than `share` of their error.
    double share_moved(const Terms& reach, double share) const;
    /// Nearly all do. A probing edit cannot be counted on to cross every threshold that the fault does.
    bool covers(const Terms& reach, double share) const { return share_moved(reach, share) > 0.7; }

    /// From 0 to 1: how far what moves is what is wrong.
    double likeness(const Terms& reach) const;

private:
    struct Term {
        std::size_t channel, point;
        double captured, unit;
        bool failed;
    };

    const HypothesisTester* tester_;
    const Scene* scene_;
    Sample sample_;
    std::vector<Term> terms_;
    Terms as_given_;
    double loss_as_given_ = 1;
};

}  // namespace gt
