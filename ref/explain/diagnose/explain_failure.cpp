#include <fmt/core.h>

#include "core/text.hpp"
#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/explain.hpp"
#include "explain/diagnose/search.hpp"
#include "explain/diagnose/variables.hpp"
#include "explain/diagnose/wording.hpp"

namespace gt {
namespace {

bool lists_cause(const std::vector<Cause>& causes, std::string_view name) {
    return std::ranges::find(causes, name, &Cause::name) != causes.end();
}

bool lists_cause(const std::vector<Cause>& causes, const Cause& cause) {
    return std::ranges::any_of(causes, [&](const Cause& other) {
        return other.name == cause.name && other.subjects == cause.subjects;
    });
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
        const auto count = static_cast<std::int64_t>(inquiry.groups.failing(zone));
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
            if (lists_cause(diagnosis.causes, cause)) continue;
            const bool in_all = std::ranges::all_of(
                fitting, [&](const Candidate& other) { return lists_cause(other.hypothesis.causes, cause); });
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

    int listed = 0;
    for (const Candidate& other : others) {
        Cause cause = other.hypothesis.causes.front();

        const auto is_it = [&](const Cause& known) { return is_same_cause(known, cause); };
        if (std::ranges::any_of(diagnosis.causes, is_it)) continue;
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
    if (lists_cause(causes, cause_of(Slip::page_height_offset).name))
        return "capture the mesh with the RVT's world height wired to its colour, and compare that with the "
               "ground's height at its foot";
    const std::vector<std::string> rivals = names_with_role(causes, Cause::Role::rival);
    if (std::ranges::is_permutation(rivals, std::array{"texture-no-mips", "lod-bias"}))
        return "capture from further away, where a bias no longer holds the texture at its first level";
    std::vector<std::string> subjects;
    for (const Cause& cause : causes) {
        for (const std::string& subject : cause.subjects) {
            if (cause.role == Cause::Role::rival && std::ranges::count(subjects, subject) == 0)
                subjects.push_back(subject);
        }
    }
    if (!subjects.empty() && layer_fails(inquiry.verdict, "object"))
        return fmt::format("capture the frame in a debugger, and read what the draw is given for {}",
                           word_list(subjects, "or"));
    if (!subjects.empty())
        return fmt::format("capture with the colour set to what the shader reads for {}",
                           word_list(subjects, "or"));
    std::vector<std::string> missing;
    for (const FrameLayer& layer : inquiry.tester.layers()) {
        const bool tells = layer.first >= geometry_channels && layer.name != "lit";
        if (tells && !inquiry.tester.has(layer.first)) missing.push_back(layer.name);
    }
    if (!missing.empty()) return fmt::format("capture {} too", word_list(missing));
    if (!Variables(inquiry).by_probe.empty())
        return "capture from closer, with more of the shader's values as outputs";
    const bool of_terrain = inquiry.groups.failing(Zone::terrain) > 0;
    return of_terrain ? "capture from closer, where textured layers meet and the bounds are tighter"
                      : "capture a taller mesh from closer, on ground with a slope and a varied colour";
}

void answer_ambiguous(const Inquiry& inquiry, Diagnosis& diagnosis) {
    const std::string found = found_clause(diagnosis.causes);
    std::vector<std::string> titles;
    for (const Cause& cause : diagnosis.causes) {
        if (cause.role == Cause::Role::rival) titles.push_back(cause_title(cause));
    }
    const std::string rivals = word_list(titles);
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
    diagnosis.where = narrow_down(inquiry);
    if (!diagnosis.where.empty()) advice += "; " + diagnosis.where.front().text;
    if (!verdict.worst.empty()) {
        advice += fmt::format("; run inspect with --pixel {},{}", verdict.worst[0].pixel.x,
                              verdict.worst[0].pixel.y);
    }
    diagnosis.answer = fmt::format("No known cause accounts for the capture: {}.", advice);
    if (const auto note = rounding_note(inquiry)) diagnosis.evidence.push_back(*note);

    const auto local =
        std::ranges::max_element(result.others, {}, [](const Candidate& c) { return c.score.mended; });
    if (local != result.others.end() && local->score.mended > max(0.5, local->score.explained + 0.1)) {
        diagnosis.evidence.push_back(fmt::format(
            "Under {}, {} of the failing pixels are inside but others go outside: it may hold for part "
            "of the frame.",
            cause_title(local->hypothesis.causes.front()), share_text(local->score.mended)));
    }
    const bool our_noise = std::ranges::any_of(
        inquiry.scene.meshes, [](const Mesh& m) { return m.blend.enabled && !m.blend.noise_unknown; });
    if (our_noise && inquiry.groups.failing(Zone::band) > 0 && layer_fails(verdict, "albedo")) {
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

/// The fade sees only the mesh's height less the pages' and less fade_start. So a start that is off by as
/// much on every mesh may as well be the pages' height.
void add_page_height_rival(const Inquiry& inquiry, SearchResult& result) {
    if (result.fitting.size() != 1) return;
    Candidate rival = result.fitting.front();
    const auto start =
        std::ranges::find(rival.hypothesis.causes, cause_of(Slip::fade_start_mistyped).name, &Cause::name);
    if (start == rival.hypothesis.causes.end()) return;
    const double offset = start->fitted[0].in_capture[0] - start->fitted[0].in_scene[0];
    for (std::size_t i = 0; i < inquiry.scene.meshes.size(); ++i)
        rival.hypothesis.scene.meshes[i].blend.fade_start = inquiry.scene.meshes[i].blend.fade_start + offset;
    const Score score = score_hypothesis(inquiry.tester, rival.hypothesis, result.proof);
    if (score.explained < min(rival.score.explained, 0.99)) return;
    *start = cause_of(Slip::page_height_offset);
    start->symptom = fmt::format("the height in the RVT's pages is {:.4g} too {}", abs(offset),
                                 offset < 0 ? "low" : "high");
    result.fitting.push_back(std::move(rival));
}

/// Causes that leave a pattern, and that we cannot draw. Returns whether one shows.
bool answer_by_pattern(const Inquiry& inquiry, Diagnosis& diagnosis) {
    std::optional<Cause> cause = find_half_coordinates(inquiry);
    if (cause) {
        diagnosis.causes = {*cause};
        if (cause->role == Cause::Role::found) {
            diagnosis.finding = Finding::fault;
            diagnosis.answer = as_sentence(found_clause(diagnosis.causes));
            return true;
        }
        diagnosis.finding = Finding::ambiguous;
        diagnosis.where = narrow_down(inquiry);
        diagnosis.deciding_capture = "capture again with texture coordinates in 32 bits";
        diagnosis.answer =
            as_sentence(fmt::format("it may be that {}, but so loose a match can be chance: to decide, {}",
                                    cause->symptom, diagnosis.deciding_capture));
        return true;
    }
    cause = find_mip_seams(inquiry);
    if (!cause) return false;
    diagnosis.finding = Finding::ambiguous;
    diagnosis.causes = {*cause};
    diagnosis.where = {{cause->symptom}};
    diagnosis.deciding_capture =
        "capture again with mips off: seams of the level go, and those of the texels stay";
    diagnosis.answer =
        as_sentence(fmt::format("{}, which fits a fract before the read (mip-seams) and other texels at the "
                                "edge alike: to decide, {}",
                                cause->symptom, diagnosis.deciding_capture));
    return true;
}

}  // namespace

Diagnosis explain_failure(const Inquiry& inquiry) {
    SearchResult result = search_causes(inquiry.tester, inquiry.scene, inquiry.groups);
    add_page_height_rival(inquiry, result);
    Diagnosis diagnosis{.evidence = {where_it_fails(inquiry), which_layers_fail(inquiry.verdict)}};
    list_fitting(inquiry, result.fitting, diagnosis);

    if (result.fitting.empty()) {
        if (!answer_by_pattern(inquiry, diagnosis)) answer_unexplained(inquiry, result, diagnosis);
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
    diagnosis.darkness = darkness_of_capture(inquiry.tester, inquiry.scene, cause, inquiry.base);
    return diagnosis;
}

}  // namespace gt
