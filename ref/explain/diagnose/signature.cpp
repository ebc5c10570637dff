#include "explain/diagnose/signature.hpp"

#include <fmt/core.h>

#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/measures.hpp"

namespace gt {
namespace {

// A pull is ideally 0 or 1. These leave the middle, where we do not claim to know, to `ambiguous`.
constexpr double pull_absent = 0.35;
constexpr double pull_present = 0.65;

// Foot and ground are neighbouring pixels of one texture, so their means differ by far less than this.
constexpr double colour_seam = 0.25;

constexpr std::string_view give_the_scene = "run diagnose again with the scene file";

double colour_gap(const Rgb<double>& a, const Rgb<double>& b) {
    constexpr double nearly_black = 0.02;
    return length(a - b) / max(max(length(a), length(b)), nearly_black);
}

template <class Kind>
Cause seen(Kind kind, double strength) {
    Cause cause = cause_of(kind);
    cause.explained = saturate(strength);
    return cause;
}

Signature no_blend_signature(double strength) {
    return {{seen(Slip::no_blend, strength), seen(Fault::height_pages_empty, strength),
             seen(Fault::volume_misses_mesh, strength)},
            "the mesh does not blend into the ground at all",
            std::string(no_blend_deciding_capture)};
}

/// The foot has normals of its own, not the ground's.
Signature own_normal_signature(const Foot& foot, bool has_blend_off) {
    const double strength = foot.pull.to_mesh;
    const bool colour_blends = has_blend_off
                                   ? foot.blend_shows > 0.9
                                   : colour_gap(foot.colour, foot.ground_colour) < colour_seam / 2 &&
                                         foot.top && colour_gap(foot.colour, foot.top->colour) > colour_seam;
    if (colour_blends) {
        return {{seen(Fault::output_normal_tangent, strength), seen(Slip::normal_not_blended, strength)},
                "the base takes the ground's colour but its normals follow the mesh",
                std::string(give_the_scene)};
    }
    if (strength < pull_present) {
        return {{seen(Fault::volume_misses_mesh, strength), seen(Slip::fade_range_mistyped, strength),
                 seen(Slip::no_blend, strength)},
                "the foot takes on the ground only in part",
                "capture the contact from closer, or " + std::string(give_the_scene)};
    }
    return no_blend_signature(strength);
}

std::optional<Signature> cleared_page_signature(const Foot& foot) {
    if (foot.cleared_pages > 0.9) {
        return Signature{{seen(Fault::volume_too_shallow, foot.cleared_pages),
                          seen(Fault::colour_pages_empty, foot.cleared_pages),
                          seen(Fault::normal_pages_empty, foot.cleared_pages)},
                         "nothing is drawn in the RVT's pages under the mesh",
                         "capture again with the volume's Z scale enlarged (if the base stays black, the "
                         "landscape is not writing colour and normal)"};
    }
    if (foot.cleared_pages > 0.1) return Signature{{seen(Fault::volume_too_shallow, 1)}};
    if (foot.cleared_normals > 0.5) return Signature{{seen(Fault::normal_pages_empty, foot.cleared_normals)}};
    return std::nullopt;
}

std::optional<Signature> colour_signature(const Foot& foot) {
    const double gap = colour_gap(foot.colour, foot.ground_colour);
    if (gap < colour_seam) return std::nullopt;
    const double ratio = relative_luminance(foot.colour) / max(relative_luminance(foot.ground_colour), 1e-9);
    if (foot.darkest < pull_absent && ratio < 0.5)
        return Signature{{seen(Fault::colour_pages_empty, 1 - ratio)}};

    Signature signature{{seen(Slip::tint_mistyped, 1)},
                        fmt::format("the foot's colour is {:.0f}% as bright as the ground's", 100 * ratio),
                        std::string(give_the_scene)};
    const double twice = colour_gap(foot.colour, each(foot.ground_colour, srgb_to_linear<double>));
    if (twice < gap / 2) {
        signature.causes.insert(signature.causes.begin(), seen(Fault::colour_srgb_twice, 1 - twice));
    } else if (ratio < 0.5) {
        signature.causes.insert(signature.causes.begin(), seen(Fault::colour_pages_empty, 1 - ratio));
    } else {
        signature.causes.push_back(seen(Slip::fade_start_mistyped, 1));
    }
    for (Cause& cause : signature.causes) cause.explained = signature.causes[0].explained;
    return signature;
}

std::optional<Signature> slope_signature(const Foot& foot, bool colour_is_right) {
    if (!shows_slope(foot) || foot.pull.to_up < pull_absent) return std::nullopt;
    Cause cause = seen(Fault::landscape_normal_tangent, 1 - abs(1 - foot.pull.to_up));
    cause.symptom = ignored_slope_symptom(foot.slope_degrees, colour_is_right);
    if (cause.explained > pull_present) return Signature{{cause}};
    return Signature{{cause, seen(Slip::normal_not_blended, cause.explained)},
                     "the base's normals lean away from the ground's",
                     "capture a mesh on a steeper slope, or " + std::string(give_the_scene),
                     true};
}

/// A mesh that lies wholly in the fade band points up too, so its own material must be seen to show.
std::optional<Signature> mesh_normal_signature(const Foot& foot, bool has_blend_off) {
    if (!foot.top || top_follows_mesh(foot, has_blend_off)) return std::nullopt;
    const Foot::Top& top = *foot.top;
    if (top.upness < 0.7) return std::nullopt;
    const Cause cause =
        seen(Fault::mesh_normal_tangent, 1 - abs((has_blend_off ? top.pull_off : top.pull).to_mesh));
    const bool own_material = colour_gap(top.colour, foot.colour) > colour_seam;
    const bool leaves_slope = shows_slope(foot) && top.pull.to_up - foot.pull.to_up > pull_absent;
    if (has_blend_off || own_material || leaves_slope) return Signature{{cause}};
    return Signature{{cause, seen(Slip::fade_range_mistyped, cause.explained)},
                     "the mesh's normals point up all the way to its top",
                     "capture again with the blend off and pass that as --blend-off",
                     true};
}

}  // namespace

bool shows_slope(const Foot& foot) {
    // Halfway between 0 and 1 must be three standard errors from both.
    return foot.slope_degrees >= 4 && foot.pull.up_error < 0.5 / 3;
}

bool top_follows_mesh(const Foot& foot, bool has_blend_off) {
    constexpr double least_pull = 0.1;
    return foot.top && (has_blend_off ? foot.top->pull_off : foot.top->pull).to_mesh > least_pull;
}

std::vector<Signature> read_signatures(const Foot& foot, bool has_blend_off) {
    std::vector<Signature> signatures;
    const auto add = [&](const std::optional<Signature>& signature) {
        if (signature) signatures.push_back(*signature);
        return signature.has_value();
    };
    if (add(cleared_page_signature(foot))) return signatures;

    if (foot.top && foot.pull.to_mesh > pull_present && abs(foot.top->pull.to_mesh) < pull_absent / 2) {
        add(Signature{{seen(Slip::fade_inverted, foot.pull.to_mesh - foot.top->pull.to_mesh)}});
        return signatures;
    }
    const bool mesh_points_up = add(mesh_normal_signature(foot, has_blend_off));
    if (has_blend_off && foot.blend_shows < 0.1) {
        add(no_blend_signature(1 - foot.blend_shows));
    } else if (foot.pull.to_mesh > pull_absent) {
        add(own_normal_signature(foot, has_blend_off));
    } else {
        const bool colour_is_right = !add(colour_signature(foot));
        // An unblended foot with tangent-space normals of its own would pass for tangent-space pages.
        if (colour_is_right || !mesh_points_up) add(slope_signature(foot, colour_is_right));
        if (foot.short_normals > 0.05) add(Signature{{seen(Fault::normal_not_renormalised, 1)}});
    }
    return signatures;
}

}  // namespace gt
