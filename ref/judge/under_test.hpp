#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "judge/verdict.hpp"
#include "scene/scene.hpp"

/// A pass must mean that the user's work was judged. This says which part of a frame that work is.
namespace gt {

using PixelMask = std::vector<std::uint8_t>;

struct Subject {
    std::string name;                 // For messages.
    PixelMask pixels;                 // Those that it draws in the reference.
    std::vector<std::string> layers;  // A capture shows its work if it holds one of these.
    double counts_above = 0;  // A smaller undecided share of its own pixels is left to the other subjects.

    bool is_drawn() const;
};

/// One for each of the scene's shader files. Of the objects that share one, some may be out of view.
std::vector<Subject> shader_subjects(const Scene& scene, const Image& reference);

/// Those, and each of `user_passes`, the passes of built-in materials that a user's
/// functions replace. With neither, the built-in materials.
std::vector<Subject> subjects_of(const Scene& scene, const Image& reference,
                                 const std::vector<std::string>& user_passes = {});

/// Why nothing can be said of the first subject that draws no pixel; empty if all do.
std::string undrawn_subject(const std::vector<Subject>& subjects, const Image& reference);

/// Fills in the verdict's figures under test, and its `doubt`. `undecided` has a mask for each of its layers.
void weigh_subjects(const std::vector<Subject>& subjects, const Image& reference,
                    const std::vector<PixelMask>& undecided, double max_undecided, CaptureVerdict& verdict);

}  // namespace gt
