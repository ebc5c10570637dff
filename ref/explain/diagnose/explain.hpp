#pragma once

#include "explain/diagnose/darkness.hpp"
#include "explain/diagnose/diagnosis.hpp"
#include "judge/judge.hpp"

namespace gt {

/// A capture, judged against its scene.
struct Inquiry {
    const Scene& scene;
    const HypothesisTester& tester;
    const CaptureVerdict& verdict;
    const PixelGroups& groups;
    MeshBase base;
    const Image& reference;
    const Image& capture;
    const Judgement& judgement;
    const Tolerances& tolerances;
    bool simd = true;

    bool fails(std::size_t pixel) const {
        return std::ranges::any_of(judgement.outside,
                                   [&](const PixelMask& mask) { return mask[pixel] != 0; });
    }

    /// About `count` of the pixels that fail, or of those that pass and are not sky, evenly spread.
    std::vector<Pixel> spread(bool failing, std::size_t count) const;
};

/// No pixel is outside: says why a base may look dark all the same, and what the capture could not show.
Diagnosis explain_pass(const Inquiry& inquiry);

Diagnosis explain_failure(const Inquiry& inquiry);

/// If the capture holds NaN or infinity: where, by what way, and the line of `scene` that can produce it.
std::optional<Cause> find_not_finite(const Inquiry& inquiry, const Scene& scene);

/// The first line at which the shaders of `rewritten` part from the scene's programs, at pixels that fail.
std::optional<Cause> find_parting_line(const Inquiry& inquiry, const Scene& rewritten);

/// The pattern that coordinates rounded to half floats leave. `explained` is its share of the squared error.
std::optional<Cause> find_half_coordinates(const Inquiry& inquiry);

/// If the capture fails only where a texture repeats.
std::optional<Cause> find_mip_seams(const Inquiry& inquiry);

/// The most telling first.
std::vector<Whereabouts> narrow_down(const Inquiry& inquiry);

/// A sentence, if the errors are no larger than some format's rounding.
std::optional<std::string> rounding_note(const Inquiry& inquiry);

}  // namespace gt
