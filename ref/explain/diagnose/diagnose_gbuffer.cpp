#include "explain/diagnose/diagnose_gbuffer.hpp"

#include <fmt/core.h>

#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/gamma.hpp"
#include "explain/diagnose/measures.hpp"
#include "explain/diagnose/screenshot.hpp"
#include "explain/diagnose/signature.hpp"
#include "explain/diagnose/wording.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

/// The share of the ground's normals that are of unit length once `gamma` is undone.
double unit_share(const GBuffer& gbuffer, Transfer gamma) {
    constexpr double slack = 0.03;  // An 8-bit sRGB code near white is 0.018 of a component.
    double unit = 0;
    double all = 0;
    for (const GBufferPoint& point : gbuffer.points) {
        if (point.object != terrain_object) continue;
        const auto normal = each(point.normal, [&](double v) { return undo_normal_gamma(gamma, v); });
        unit += abs(length(normal) - 1) < slack ? 1 : 0;
        all += 1;
    }
    return unit / max(all, 1.0);
}

/// Fills in the answer and returns true if the capture cannot be trusted.
bool blame_capture(const GBuffer& gbuffer, Diagnosis& diagnosis) {
    if (std::ranges::count(gbuffer.points, terrain_object, &GBufferPoint::object) == 0) {
        diagnosis.answer = "No ground can be found in the capture: aim at where a mesh meets the ground.";
        return true;
    }
    const double as_stored = unit_share(gbuffer, Transfer::linear);
    if (as_stored > 0.9) return false;
    diagnosis.evidence.push_back(
        fmt::format("Of the ground's normals, {} are of unit length.", share_text(as_stored)));

    const Transfer gamma =
        std::ranges::max(gamma_curves, {}, [&](Transfer g) { return unit_share(gbuffer, g); });
    const double undone = unit_share(gbuffer, gamma);
    if (undone <= 0.9) {
        diagnosis.answer =
            "The capture's normals are not of unit length, even on the ground: capture world normals with no "
            "tone mapping or anti-aliasing.";
        return true;
    }
    Cause cause = cause_of(Slip::gamma_encoded);
    cause.role = Cause::Role::found;
    cause.explained = undone;
    diagnosis.finding = Finding::fault;
    diagnosis.causes = {cause};
    diagnosis.answer = as_sentence(found_clause(diagnosis.causes));
    diagnosis.evidence.push_back(
        fmt::format("With {} undone, {} are.", gamma_name(gamma), share_text(undone)));
    diagnosis.warnings.emplace_back(
        "the blend itself was not judged; run diagnose again on a linear capture.");
    return true;
}

/// The mean angle by which the ground's normals miss its shape, detail averaged out.
double ground_normal_error(const GBuffer& gbuffer) {
    GroundVec normals;
    GroundVec facets;
    for (const GBufferPoint& point : gbuffer.points) {
        if (point.object != terrain_object || point.size == 0) continue;
        normals = normals + point.normal;
        facets = facets + point.facet;
    }
    return degrees_between(normals, facets);
}

void describe_foot(const Foot& foot, const GBuffer& gbuffer, Diagnosis& diagnosis) {
    const auto percent = [](double a, double b) { return 100 * a / max(b, 1e-9); };
    std::string line = fmt::format(
        "Along {} pixels of contact on a slope of {:.0f} degrees, the foot's colour is {:.0f}% as bright as "
        "the "
        "ground's and its mean normal is {:.1f} degrees from the ground's",
        foot.contacts, foot.slope_degrees,
        percent(relative_luminance(foot.colour), relative_luminance(foot.ground_colour)),
        foot.normal_gap_degrees);
    if (gbuffer.has_lit) {
        line +=
            fmt::format("; lit, it is {:.0f}% as bright as the ground", percent(foot.lit, foot.ground_lit));
        if (foot.top) line += fmt::format(" and {:.0f}% as the mesh's top", percent(foot.lit, foot.top->lit));
    }
    diagnosis.evidence.push_back(line + ".");
}

void add_causes(const Signature& signature, Cause::Role role, Diagnosis& diagnosis) {
    for (Cause cause : signature.causes) {
        if (std::ranges::count(diagnosis.causes, cause.name, &Cause::name) > 0) continue;
        cause.role = role;
        diagnosis.causes.push_back(cause);
    }
}

/// A weak sign stands only if no mesh with a longer contact is clear of it.
std::vector<Signature> standing_signatures(const std::vector<Foot>& feet, bool has_blend_off) {
    std::vector<Signature> all;
    for (const Foot& foot : feet) {
        for (const Signature& signature : read_signatures(foot, has_blend_off)) {
            if (!signature.weak || &foot == feet.data()) all.push_back(signature);
        }
    }
    return all;
}

void pass_feet(const std::vector<Foot>& feet, const GBuffer& gbuffer, Diagnosis& diagnosis) {
    const Foot& foot = feet.front();
    diagnosis.finding = Finding::no_fault;
    diagnosis.answer = "The foot carries on the ground's colour and normal, so the blend works";
    if (foot.top && foot.lit < 0.8 * foot.top->lit) {
        diagnosis.answer += foot.lit > 0.8 * foot.ground_lit
                                ? "; it is darker than the top because it is lit as the ground is"
                                : "; what darkens it is in the lighting, such as shadow or occlusion";
    }
    diagnosis.answer += ".";
    if (std::ranges::none_of(feet, shows_slope)) {
        diagnosis.warnings.emplace_back(
            "the ground at the foot is too flat, or the contact too short, to tell tangent space from world "
            "space, so this capture cannot show landscape-normal-tangent; capture a mesh on a slope.");
    }
    if (std::ranges::none_of(feet,
                             [&](const Foot& f) { return top_follows_mesh(f, gbuffer.has_blend_off); })) {
        diagnosis.warnings.emplace_back(
            "no steep face above the fade band is in view, so this capture cannot show mesh-normal-tangent.");
    }
    if (gbuffer.objects_guessed && !gbuffer.has_blend_off) {
        diagnosis.warnings.emplace_back(
            "a foot that runs gently into the ground can pass for ground; an object layer or --blend-off "
            "settles that.");
    }
    diagnosis.warnings.emplace_back(
        "without a scene, faults of the noise, of page levels and of the terrain itself go unseen.");
}

void blame_feet(const std::vector<Signature>& signatures, Diagnosis& diagnosis) {
    const auto certain = [](const Signature& signature) { return signature.causes.size() == 1; };
    for (const Signature& signature : signatures) {
        if (certain(signature)) add_causes(signature, Cause::Role::found, diagnosis);
    }
    if (!diagnosis.causes.empty()) {
        diagnosis.finding = Finding::fault;
        diagnosis.answer = as_sentence(found_clause(diagnosis.causes));
        for (const Signature& signature : signatures) {
            const std::string warning = fmt::format("besides, {}.", signature.symptom);
            if (certain(signature) || std::ranges::count(diagnosis.warnings, warning) > 0) continue;
            diagnosis.warnings.push_back(warning);
        }
        return;
    }
    const Signature& first = signatures.front();
    add_causes(first, Cause::Role::rival, diagnosis);
    diagnosis.finding = Finding::ambiguous;
    diagnosis.deciding_capture = first.deciding_capture;
    diagnosis.answer = as_sentence(fmt::format(
        "{}, which fits {} alike: to decide, {}", first.symptom,
        word_list(names_with_role(diagnosis.causes, Cause::Role::rival)), first.deciding_capture));
}

}  // namespace

Diagnosis diagnose_gbuffer(const Image& capture, const GBufferOptions& options) {
    if (is_screenshot(capture)) return ask_for_capture();
    const GBuffer gbuffer = read_gbuffer(capture, options);
    Diagnosis diagnosis{.assumptions = gbuffer.assumptions};
    diagnosis.assumptions.emplace_back(
        "the ground is drawn correctly, and every mesh on it should be all ground where the two meet.");
    if (gbuffer.not_finite > 0) {
        diagnosis.causes = {{.name = "not-finite", .role = Cause::Role::found, .explained = 1}};
        diagnosis.causes[0].symptom = "the capture holds NaN or infinity";
        diagnosis.causes[0].fix = "look for a Normalize of zero or a division by zero";
        diagnosis.answer =
            "The capture's normal or albedo holds NaN or infinity: look for a Normalize of zero or a "
            "division "
            "by zero, and run diagnose with the scene file.";
        return diagnosis;
    }
    if (blame_capture(gbuffer, diagnosis)) return diagnosis;

    constexpr double most_ground_error = 10;  // Degrees.
    if (const double error = ground_normal_error(gbuffer); error > most_ground_error) {
        diagnosis.answer = fmt::format(
            "The ground's own normals are {:.0f} degrees from its shape, so it is no yardstick for the foot: "
            "check that normals are in world space, that the camera is right, and that the landscape does "
            "not "
            "display tangent-space RVT pages.",
            error);
        return diagnosis;
    }
    const std::vector<Foot> feet = measure_feet(gbuffer);
    if (feet.empty()) {
        diagnosis.answer =
            "No mesh can be seen meeting the ground: capture a contact from closer, with 32-bit depth or "
            "position, or give the scene file.";
        return diagnosis;
    }
    constexpr std::size_t most_described = 3;
    for (std::size_t i = 0; i < std::min(feet.size(), most_described); ++i)
        describe_foot(feet[i], gbuffer, diagnosis);

    const std::vector<Signature> signatures = standing_signatures(feet, gbuffer.has_blend_off);
    if (signatures.empty()) {
        pass_feet(feet, gbuffer, diagnosis);
    } else {
        blame_feet(signatures, diagnosis);
    }
    return diagnosis;
}

}  // namespace gt
