#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "judge/verdict.hpp"
#include "scene/draw.hpp"

/// A pass must mean that the user's work was judged. This says which part of a frame that work is.
namespace gt {

using PixelMask = std::vector<std::uint8_t>;

/// The share of a subject's pixels that may be undecided, unless the user says otherwise.
inline constexpr double usual_max_undecided = 0.25;

struct Subject {
    std::string name;                  // For messages.
    std::vector<std::size_t> objects;  // Those that it draws.
    std::vector<std::string> layers;   // A capture shows its work if it holds one of these.
    bool in_fade_only = false;         // Pages show only where a mesh fades into them.

    /// If above 0, it need not be in view, and a smaller undecided share of its pixels is left to the others.
    double counts_above = 0;

    std::string_view if_nothing_shows = sees_only_sky;
};

/// One for each of the scene's shader files. Of the objects that share one, some may be out of view.
std::vector<Subject> shader_subjects(const Scene& scene);

/// Those, and each of `user_passes`, the passes of built-in materials that a user's
/// functions replace. With neither, the built-in materials.
std::vector<Subject> subjects_of(const Scene& scene, const std::vector<std::string>& user_passes = {});

/// Why a gate that goes by the reference's frame alone would say nothing of the scene's subjects: one draws
/// no pixel, or gives NaN or infinity on over a quarter of its own. Each is empty if that is not so.
std::string why_undrawn(const Scene& scene, const Image& frame);
std::string why_not_finite(const Scene& scene, const Image& frame);

/// Counts the pixels that each subject draws, and how many of them each layer leaves undecided.
class SubjectTally {
public:
    explicit SubjectTally(std::vector<Subject> subjects, std::size_t layers = 0);

    /// `reference` is any part of the frame, and `undecided` has a mask over it for each layer.
    /// If there is a `sample`, the masks hold only for its pixels.
    void add(const Image& reference, std::span<const PixelMask> undecided = {},
             const PixelMask* sample = nullptr);
    void merge(const SubjectTally& other);

    /// Why nothing can be said of the first subject that draws no pixel; empty if all do.
    std::string undrawn() const;

    /// The subject that has the greatest share of its pixels undecided in that layer, and the share.
    std::pair<std::string, double> most_undecided(std::size_t layer) const;

    /// Whether the sample leaves no doubt on which side of the cap each share lies.
    bool sample_suffices(double max_undecided) const;

    /// Fills in the verdict's figures under test, and its `doubt`.
    void weigh(double max_undecided, CaptureVerdict& verdict) const;

private:
    struct Count {
        std::int64_t pixels = 0;
        std::int64_t sampled = 0;
        std::vector<std::int64_t> undecided;

        double share(std::size_t layer) const {
            return static_cast<double>(undecided[layer]) / static_cast<double>(sampled);
        }
    };

    std::vector<Subject> subjects_;
    std::vector<std::vector<std::size_t>> subjects_of_object_;
    std::vector<Count> counts_;
    std::int64_t under_test_ = 0;
    bool only_sky_ = true;
};

}  // namespace gt
