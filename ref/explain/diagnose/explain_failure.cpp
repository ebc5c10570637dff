#include <fmt/core.h>

#include "core/text.hpp"
#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/explain.hpp"
#include "explain/diagnose/search.hpp"
#include "explain/diagnose/wording.hpp"

namespace gt {
namespace {

bool lists_cause(const std::vector<Cause>& causes, std::string_view name) {
    return std::ranges::find(causes, name, &Cause::name) != causes.end();
}

bool layer_fails(const CaptureVerdict& verdict, std::string_view name) {
    return std::ranges::any_of(verdict.layers,
                               [&](const LayerVerdict& l) { return l.name() == name && l.outside > 0; });
}

bool layer_passes(const CaptureVerdict& verdict, std::string_view name) {
    return std::ranges::any_of(verdict.layers,
                               [&](const LayerVerdict& l) { return l.name() == name && l.outside == 0; });
}

std::string where_it_fails(const Inquiry& inquiry) {
    constexpr std::array<std::pair<Zone, const char*>, 4> zones{{{Zone::band, "in the meshes' fade band"},
                                                                 {Zone::top, "on the meshes outside it"},
                                                                 {Zone::terrain, "on the terrain"},
                                                                 {Zone::sky, "in the sky"}}};
    std::vector<std::string> places;
    for (const auto& [zone, words] : zones) {
        const auto count = static_cast<std::int64_t>(inquiry.strata.failing(zone));
        const bool bare = zone == Zone::top && places.empty();
        if (count > 0)
            places.push_back(
                fmt::format("{} {}", grouped(count), bare ? "on meshes, where they do not blend" : words));
    }
    return fmt::format("Outside the bounds of a correct shader: {} ({}).",
                       counted(inquiry.verdict.outside, "pixel"), word_list(places));
}

std::string which_layers_fail(const CaptureVerdict& verdict) {
    std::vector<std::string> wrong;
    std::vector<std::string> right;
    for (const LayerVerdict& layer : verdict.layers)
        (layer.outside > 0 ? wrong : right).push_back(layer.name());
    return fmt::format("Wrong: {}.{}", word_list(wrong),
                       right.empty() ? "" : " Right: " + word_list(right) + ".");
}

/// Causes that every fitting hypothesis has are found, and the rest are rivals.
void list_fitting(const Inquiry& inquiry, const std::vector<Candidate>& fitting, Diagnosis& diagnosis) {
    for (const Candidate& candidate : fitting) {
        for (Cause cause : candidate.hypothesis.causes) {
            if (lists_cause(diagnosis.causes, cause.name)) continue;
            const bool in_all = std::ranges::all_of(fitting, [&](const Candidate& other) {
                return lists_cause(other.hypothesis.causes, cause.name);
            });
            cause.role = in_all ? Cause::Role::found : Cause::Role::rival;
            cause.explained = candidate.score.explained;
            if (cause.name == fault_name(Fault::landscape_normal_tangent) &&
                inquiry.base.slope_degrees >= 1) {
                cause.symptom = ignored_slope_symptom(inquiry.base.slope_degrees,
                                                      layer_passes(inquiry.verdict, "albedo"));
            }
            diagnosis.causes.push_back(cause);
        }
    }
    std::ranges::stable_sort(diagnosis.causes, {}, &Cause::role);
}

void list_runners_up(const std::vector<Candidate>& others, Diagnosis& diagnosis) {
    constexpr int most = 3;
    const bool has_transition = lists_cause(diagnosis.causes, fault_name(Fault::transition_high));
    int listed = 0;
    for (const Candidate& other : others) {
        Cause cause = other.hypothesis.causes.front();
        const bool same = has_transition && cause.name == cause_of(Slip::transition_mistyped).name;
        if (same || lists_cause(diagnosis.causes, cause.name)) continue;
        if (listed == most || (listed > 0 && other.score.explained == 0)) return;
        // Screening is on fewer pixels than the proof, and must not put a loser ahead.
        cause.explained =
            min(other.score.explained, diagnosis.causes.empty() ? 1 : diagnosis.causes.back().explained);
        diagnosis.causes.push_back(cause);
        ++listed;
    }
}

std::string deciding_capture(const Inquiry& inquiry, const std::vector<Cause>& causes) {
    if (lists_cause(causes, cause_of(Slip::no_blend).name)) return std::string(no_blend_deciding_capture);
    std::vector<std::string> missing;
    for (const char* layer : {"fade", "albedo", "normal", "roughness"}) {
        if (!inquiry.witness.has(first_channel(layer))) missing.emplace_back(layer);
    }
    if (!missing.empty()) return fmt::format("capture {} too", word_list(missing));
    const bool of_terrain = inquiry.strata.failing(Zone::terrain) > 0;
    return of_terrain ? "capture from closer, where textured layers meet and the bounds are tighter"
                      : "capture a taller mesh from closer, on ground with a slope and a varied colour";
}

void answer_ambiguous(const Inquiry& inquiry, Diagnosis& diagnosis) {
    const std::string found = found_clause(diagnosis.causes);
    const std::string rivals = word_list(names_with_role(diagnosis.causes, Cause::Role::rival));
    const Cause no_blend = cause_of(Slip::no_blend);
    diagnosis.finding = Finding::ambiguous;
    diagnosis.deciding_capture = deciding_capture(inquiry, diagnosis.causes);
    diagnosis.answer = as_sentence(
        fmt::format("{}{} {} alike: to decide, {}", found.empty() ? "" : found + "; also, ",
                    lists_cause(diagnosis.causes, no_blend.name) ? no_blend.symptom + ", which fits"
                                                                 : "the difference fits",
                    rivals, diagnosis.deciding_capture));
}

void answer_other_noise(Diagnosis& diagnosis) {
    Cause& cause = diagnosis.causes.front();
    cause.role = Cause::Role::rival;
    diagnosis.finding = Finding::ambiguous;
    diagnosis.deciding_capture = "capture again with RVT_BlendNoiseStrength at 0, here and in the scene";
    diagnosis.answer =
        as_sentence(fmt::format("{}, which fits an engine's own noise and a slight slip in the fade or its "
                                "noise alike: to decide, {}",
                                cause.symptom, diagnosis.deciding_capture));
}

void answer_unexplained(const Inquiry& inquiry, const SearchResult& result, Diagnosis& diagnosis) {
    const CaptureVerdict& verdict = inquiry.verdict;
    std::string advice = fmt::format("the first layer to differ is {}", verdict.first_layer);
    if (layer_number(verdict.first_layer) < layer_number("fade")) {
        advice = "the geometry differs, so check the camera, the heightmap and where the meshes stand";
    } else if (verdict.first_layer == "lit" && layer_passes(verdict, "albedo") &&
               layer_passes(verdict, "normal")) {
        advice =
            "the surface is right and only its lighting differs, so look at the sun, exposure, shadows and "
            "occlusion";
    }
    if (!verdict.worst.empty()) {
        advice += fmt::format("; run inspect with --pixel {},{}", verdict.worst[0].pixel.x,
                              verdict.worst[0].pixel.y);
    }
    diagnosis.answer =
        fmt::format("No known cause, alone or with another, accounts for the capture: {}.", advice);

    const auto local =
        std::ranges::max_element(result.others, {}, [](const Candidate& c) { return c.score.mended; });
    if (local != result.others.end() && local->score.mended > max(0.5, local->score.explained + 0.1)) {
        diagnosis.evidence.push_back(fmt::format(
            "Under {}, {} of the failing pixels are inside but others go outside: it may hold for part "
            "of the frame.",
            local->hypothesis.causes.front().name, share_text(local->score.mended)));
    }
    const bool our_noise = std::ranges::any_of(
        inquiry.scene.meshes, [](const Mesh& m) { return m.blend.enabled && !m.blend.noise_unknown; });
    if (our_noise && inquiry.strata.failing(Zone::band) > 0 && layer_fails(verdict, "albedo")) {
        diagnosis.assumptions.emplace_back(
            R"(the capture has our noise; if the engine has its own, set noise = "unknown" in [mesh.blend].)");
    }
}

void add_proof(const Inquiry& inquiry, const SearchResult& result, Diagnosis& diagnosis) {
    const Candidate& best = result.fitting.front();
    std::vector<std::string> names;
    for (const Cause& cause : best.hypothesis.causes) names.push_back(cause.name);
    const auto left = std::ssize(best.score.outside);
    diagnosis.evidence.push_back(
        fmt::format("Outside the bounds of {}: {} of {} pixels tested, failing and passing.",
                    word_list(names, "with"), grouped(left), grouped(std::ssize(result.proof.pixels))));
    if (left > 0) {
        const Pixel pixel = result.proof.pixels[best.score.outside.front()];
        diagnosis.warnings.push_back(
            fmt::format("something slight is left over, as at pixel {},{}; run diagnose again after the fix.",
                        pixel.x, pixel.y));
    }
    const bool fitted = std::ranges::any_of(best.hypothesis.causes, [](const Cause& c) {
        return !c.fitted.empty() && !c.fitted.front().mesh.empty();
    });
    if (fitted &&
        std::ranges::any_of(inquiry.scene.meshes, [](const Mesh& m) { return m.blend.noise_unknown; })) {
        diagnosis.warnings.emplace_back("the noise is unknown, so the fitted values are rough.");
    }
}

}  // namespace

Diagnosis explain_failure(const Inquiry& inquiry) {
    const SearchResult result = search_causes(inquiry.witness, inquiry.scene, inquiry.strata);
    Diagnosis diagnosis{.evidence = {where_it_fails(inquiry), which_layers_fail(inquiry.verdict)}};
    list_fitting(inquiry, result.fitting, diagnosis);

    if (result.fitting.empty()) {
        answer_unexplained(inquiry, result, diagnosis);
    } else if (result.other_noise && diagnosis.causes.size() == 1) {
        answer_other_noise(diagnosis);
    } else if (result.fitting.size() > 1) {
        answer_ambiguous(inquiry, diagnosis);
    } else {
        diagnosis.finding = Finding::fault;
        diagnosis.answer = as_sentence(found_clause(diagnosis.causes));
    }
    if (!result.fitting.empty()) add_proof(inquiry, result, diagnosis);
    list_runners_up(result.others, diagnosis);

    const Hypothesis cause =
        result.fitting.empty() ? Hypothesis{.scene = inquiry.scene} : result.fitting[0].hypothesis;
    diagnosis.darkness = darkness_of_capture(inquiry.witness, inquiry.scene, cause, inquiry.base);
    return diagnosis;
}

}  // namespace gt
