#include "explain/diagnose/search.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <set>

#include "core/parallel.hpp"
#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/suspects.hpp"

namespace gt {
namespace {

// Pixels drawn from each group.
constexpr std::size_t screening_pixels = 300;
constexpr std::size_t proof_pixels = 10000;

// What a cause must explain to be named although some pixels stay outside.
constexpr double nearly_all = 0.99;

// With fewer failing pixels than this, one of hundreds of bindings would fit by chance.
constexpr std::size_t fewest_failing = 10;
constexpr std::size_t most_proved = 6;
constexpr std::size_t pair_bases = 3;

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    for_each_index(static_cast<int>(count),
                   [&](int i) { run_isolated([&] { work(static_cast<std::size_t>(i)); }); });
}

std::multiset<std::string> cause_names(const Hypothesis& hypothesis) {
    std::multiset<std::string> names;
    for (const Cause& cause : hypothesis.causes) names.insert(cause.name);
    return names;
}

bool same_causes(const Hypothesis& a, const Hypothesis& b) {
    return std::ranges::is_permutation(a.causes, b.causes, is_same_cause);
}

struct Attempt : Candidate {
    const Hypothesis* base = nullptr;  // Itself, less the last suspect.
    bool fitted = false;
    bool by_chance = false;  // It is the best of hundreds, and so must come far nearer than its base.
    bool in_pages = false;   // The terrain on screen has no say in it.
    std::optional<Score> proof;
    double distance = 0;
    bool nearer = false;  // Than its base.
};

Sample off_terrain(const Sample& sample) {
    return sample.those([](const SamplePoint& point) { return point.object != terrain_object; });
}

class CauseSearch {
public:
    CauseSearch(const HypothesisTester& tester, const Scene& scene, const PixelGroups& groups)
        : tester_(&tester),
          groups_(&groups),
          sample_(groups.draw(screening_pixels, 1)),
          proof_(groups.draw(proof_pixels, 2)),
          fixed_(shader_suspects(scene)),
          fits_(parameter_suspects(scene)) {
        for (Suspect& suspect : capture_suspects()) fixed_.push_back(std::move(suspect));
        misfit_as_given_ = score_hypothesis(tester, {.scene = scene}, sample_).misfit;
    }

    const Sample& proof() const { return proof_; }

    /// Each suspect on top of `base`, which must outlive the attempts. Least misfit first.
    std::vector<Attempt> attempt(const Hypothesis& base, bool fixed, bool fits) const {
        std::vector<const Suspect*> suspects;
        for (std::size_t i = 0; fits && i < fits_.size(); ++i) suspects.push_back(&fits_[i]);
        const std::size_t fit_count = suspects.size();
        for (std::size_t i = 0; fixed && i < fixed_.size(); ++i) suspects.push_back(&fixed_[i]);

        std::vector<Attempt> attempts(suspects.size());
        in_parallel(suspects.size(), [&](std::size_t i) {
            std::optional<Hypothesis> hypothesis = (*suspects[i])(base, *tester_, sample_);
            const auto repeats = [&](const Cause& old) {
                return is_same_cause(old, hypothesis->causes.back());
            };
            if (!hypothesis || std::ranges::any_of(base.causes, repeats)) return;
            attempts[i].score = score_hypothesis(*tester_, *hypothesis, sample_);
            attempts[i].hypothesis = std::move(*hypothesis);
            attempts[i].base = &base;
            attempts[i].fitted = i < fit_count;
        });
        std::erase_if(attempts, [](const Attempt& a) { return a.base == nullptr; });
        rank(attempts);
        return attempts;
    }

    /// The likeliest wrong bindings. The pages have a shader of their own, which may be wrong while the
    /// terrain on screen is right.
    std::vector<Attempt> attempt_bindings(const Hypothesis& base, bool thorough) const {
        const bool in_pages = thorough && !base.scene.volumes.empty() &&
                              groups_->failing(Zone::terrain) == 0 && groups_->failing(Zone::band) > 0;
        const auto draw = [&](std::size_t each) {
            return in_pages ? off_terrain(groups_->draw(each, 3)) : groups_->draw(each, 3);
        };
        constexpr std::size_t few = 200;  // Each change is drawn on these, however many groups fail.
        const std::size_t each = std::max(few * few / std::max(draw(few).pixels.size(), few), few / 4);
        std::vector<Hypothesis> leads = binding_leads(*tester_, base.scene, draw(each), thorough);
        std::vector<Attempt> attempts(leads.size());
        in_parallel(leads.size(), [&](std::size_t i) {
            Cause& cause = leads[i].causes[0];
            if (in_pages && cause.subjects.at(0).starts_with("layer "))
                cause.symptom += " in the RVT's pages";
            const Score score =
                score_hypothesis(*tester_, leads[i], in_pages ? off_terrain(sample_) : sample_);
            const bool fitted = !cause.fitted.empty();
            attempts[i] = {{std::move(leads[i]), score}, &base, fitted, true, in_pages};
            if (score.outside.empty()) prove(attempts[i]);
        });
        return attempts;
    }

    static void rank(std::vector<Attempt>& attempts) {
        std::ranges::stable_sort(attempts, {},
                                 [](const Attempt& a) { return std::pair(a.score.misfit, a.fitted); });
    }

    /// Holds those that came through the screening, and the best in any case, against the proof.
    void prove(std::vector<Attempt>& attempts) const {
        in_parallel(std::min(attempts.size(), most_proved), [&](std::size_t i) {
            Attempt& attempt = attempts[i];
            const bool screened =
                attempt.score.outside.size() * 20 <= sample_.pixels.size() && attempt.score.explained > 0.9;
            if (i == 0 || screened) prove(attempt);
        });
    }

    /// Adds to the screening some pixels that a proof left outside.
    void learn_from(const Score& proof) {
        const Sample stubborn = proof_.pick(proof.outside, 2 * screening_pixels);
        for (std::size_t i = 0; i < stubborn.pixels.size(); ++i) {
            sample_.add(stubborn.pixels[i],
                        {.weight = 0, .object = stubborn.points[i].object, .failed = true});
        }
    }

    /// A second cause on top of each of the best few first ones.
    std::vector<Attempt> attempt_pairs(const std::vector<Attempt>& singles) const {
        std::vector<Attempt> pairs;
        const auto keep_new = [&](std::vector<Attempt> more) {
            for (Attempt& attempt : more) {
                const auto same = [&](const Attempt& old) {
                    return cause_names(old.hypothesis) == cause_names(attempt.hypothesis) &&
                           old.score.misfit <= attempt.score.misfit;
                };
                if (std::ranges::none_of(pairs, same)) pairs.push_back(std::move(attempt));
            }
            rank(pairs);
            return !pairs.empty() && pairs.front().score.outside.empty();
        };
        const auto helps = [&](const Attempt& single) {
            return single.score.misfit < 0.99 * misfit_as_given_;
        };
        for (std::size_t i = 0; i < std::min(singles.size(), pair_bases); ++i) {
            if ((i == 0 || helps(singles[i])) && keep_new(attempt(singles[i].hypothesis, true, false)))
                return pairs;
        }
        // A fit, or the form of a capture mistake, is thrown off by a fault beside it. So the second cause of
        // the best pair so far is tried as the first, and fits are made afresh on top of the likeliest.
        const bool promising =
            !pairs.empty() && pairs.front().score.misfit < 0.9 * singles.front().score.misfit;
        const std::string second = promising ? pairs.front().hypothesis.causes.back().name : "";
        int likely = 0;
        for (const Attempt& single : singles) {
            const bool is_second = single.hypothesis.causes.back().name == second;
            const bool is_likely = helps(single) && (likely == 0 || (likely == 1 && !single.fitted));
            likely += is_likely ? 1 : 0;
            if ((is_second || is_likely) && keep_new(attempt(single.hypothesis, is_second, true))) break;
        }
        return pairs;
    }

    /// A fit that is slightly off leaves a few pixels outside, which some other cause may happen to cover.
    /// A true second cause is needed by the bounds, and brings the frame clearly nearer than the fit alone.
    void reject_patched_fits(const std::vector<Attempt>& singles, std::vector<Attempt>& pairs) const {
        for (const Attempt& fit : singles) {
            if (!fit.fitted) continue;
            std::optional<double> alone;
            for (Attempt& pair : pairs) {
                if (!pair.nearer || !cause_names(pair.hypothesis).contains(fit.hypothesis.causes[0].name))
                    continue;
                if (!alone) alone = mean_distance(*tester_, fit.hypothesis, proof_);
                Hypothesis faultless = pair.hypothesis;
                faultless.scene.faults = {};
                const bool needs_fault = pair.hypothesis.scene.faults.empty() ||
                                         !score_hypothesis(*tester_, faultless, proof_).outside.empty();
                pair.nearer = needs_fault && pair.distance < 0.99 * *alone;
            }
        }
    }

private:
    void prove(Attempt& attempt) const {
        const Sample proof = attempt.in_pages ? off_terrain(proof_) : proof_;
        attempt.proof = score_hypothesis(*tester_, attempt.hypothesis, proof);
        if (attempt.proof->explained < nearly_all) return;
        attempt.distance = mean_distance(*tester_, attempt.hypothesis, proof);
        attempt.nearer = attempt.by_chance ? attempt.proof->outside.empty() && is_far_nearer(attempt, proof)
                                           : attempt.distance < mean_distance(*tester_, *attempt.base, proof);
    }

    /// Only an anisotropic filter is the device's own, and so never quite ours.
    bool is_far_nearer(const Attempt& attempt, const Sample& proof) const {
        const Sample failing = proof.those(&SamplePoint::failed).thinned(2000);
        const double share = attempt.hypothesis.causes[0].name == "anisotropy" ? 0.9 : 0.6;
        return failing.pixels.size() >= fewest_failing &&
               mean_distance(*tester_, attempt.hypothesis, failing, geometry_channels) <=
                   share * mean_distance(*tester_, *attempt.base, failing, geometry_channels);
    }

    const HypothesisTester* tester_;
    const PixelGroups* groups_;
    Sample sample_, proof_;
    std::vector<Suspect> fixed_, fits_;
    double misfit_as_given_ = 0;
};

/// Anything can be fitted as a number, so a fit gives way to a cause that says more with less. Endless values
/// of the fade's start and range give no blend at all.
bool gives_way(const Attempt& fit, const Attempt& other) {
    const auto unblended = [](const Attempt& a) {
        return cause_names(a.hypothesis).contains(cause_of(Slip::no_blend).name);
    };
    const Cause& cause = other.hypothesis.causes[0];
    return fit.fitted &&
           ((unblended(other) && !unblended(fit)) || (other.by_chance && fit.hypothesis.causes.size() > 1) ||
            (cause.name == "matrix-transposed" && cause.subjects == fit.hypothesis.causes[0].subjects));
}

/// `exactly`: with no pixel outside. Nearest first, and of one cause its narrowest form.
std::vector<Candidate> those_that_fit(std::vector<Attempt> attempts, bool exactly) {
    std::erase_if(attempts,
                  [&](const Attempt& a) { return !a.nearer || (exactly && !a.proof->outside.empty()); });
    std::ranges::stable_sort(attempts, {}, [](const Attempt& a) {
        const std::size_t subjects = a.hypothesis.causes[0].subjects.size();
        return std::tuple(a.fitted, a.proof->outside.size(), a.hypothesis.causes.size(), subjects > 0,
                          a.distance, subjects);
    });
    std::vector<Candidate> fitting;
    for (const Attempt& attempt : attempts) {
        const auto is_it = [&](const Candidate& c) { return same_causes(c.hypothesis, attempt.hypothesis); };
        if (std::ranges::none_of(fitting, is_it) &&
            std::ranges::none_of(attempts, std::bind_front(gives_way, std::cref(attempt))))
            fitting.push_back({attempt.hypothesis, *attempt.proof});
    }
    return fitting;
}

/// An engine's noise is not ours. If the scene does not say so, that may be all that is wrong, or hide what
/// is.
void allow_other_noise(const CauseSearch& search, const HypothesisTester& tester, const Scene& scene,
                       SearchResult& result) {
    Hypothesis loose{.scene = scene, .causes = {cause_of(Slip::other_noise)}};
    bool changed = false;
    for (Mesh& mesh : loose.scene.meshes) {
        changed |= mesh.blend.enabled && mesh.blend.noise_strength > 0 &&
                   !std::exchange(mesh.blend.noise_unknown, true);
    }
    if (!changed || scene.volumes.empty()) return;
    if (const Score alone = score_hypothesis(tester, loose, search.proof()); alone.outside.empty()) {
        result.fitting = {{loose, alone}};
    } else {
        std::vector<Attempt> attempts = search.attempt(loose, true, false);
        search.prove(attempts);
        result.fitting = those_that_fit(attempts, true);
        for (Candidate& candidate : result.fitting) std::ranges::reverse(candidate.hypothesis.causes);
    }
    result.other_noise = !result.fitting.empty();
}

}  // namespace

SearchResult search_causes(const HypothesisTester& tester, const Scene& scene, const PixelGroups& groups) {
    CauseSearch search(tester, scene, groups);
    const Hypothesis correct{.scene = scene};
    std::vector<Attempt> singles = search.attempt(correct, true, true);
    search.prove(singles);

    std::vector<Attempt> all = singles;
    const auto add = [&](std::vector<Attempt> more) { std::ranges::move(more, std::back_inserter(all)); };
    if (!singles.empty() && those_that_fit(singles, true).empty()) {
        search.learn_from(*singles.front().proof);
        if (singles.front().fitted && singles.front().proof->explained > 0.9) {
            // The fit may only have lacked those pixels.
            std::vector<Attempt> refits = search.attempt(correct, false, true);
            search.prove(refits);
            add(std::move(refits));
        }
    }
    const std::vector<Candidate> so_far = those_that_fit(all, true);
    add(search.attempt_bindings(correct, so_far.empty() || so_far[0].hypothesis.causes.size() > 1));
    SearchResult result{.fitting = those_that_fit(all, true), .proof = search.proof()};
    if (result.fitting.empty() && !singles.empty()) {
        std::vector<Attempt> pairs = search.attempt_pairs(singles);
        search.prove(pairs);
        search.reject_patched_fits(singles, pairs);
        result.fitting = those_that_fit(pairs, true);
        if (result.fitting.empty()) result.fitting = those_that_fit(singles, false);
        if (result.fitting.empty()) result.fitting = those_that_fit(pairs, false);
    }
    if (result.fitting.empty() && groups.failing(Zone::band) > 0)
        allow_other_noise(search, tester, scene, result);

    for (const Attempt& single : all)
        result.others.push_back({single.hypothesis, single.proof.value_or(single.score)});
    std::ranges::stable_sort(result.others, std::greater{},
                             [](const Candidate& c) { return std::pair(c.score.explained, c.score.mended); });
    return result;
}

std::vector<Fault> hidden_faults(const HypothesisTester& tester, const Scene& scene, const Sample& sample) {
    std::vector<Fault> faults(all_faults().begin(), all_faults().end());
    std::erase_if(faults, [&](Fault fault) { return !fault_applies(scene, fault); });
    std::vector<Score> scores(faults.size());
    in_parallel(faults.size(), [&](std::size_t i) {
        scores[i] = score_hypothesis(tester, with_fault({.scene = scene}, faults[i]), sample);
    });
    std::vector<Fault> hidden;
    for (std::size_t i = 0; i < faults.size(); ++i) {
        if (scores[i].outside.empty()) hidden.push_back(faults[i]);
    }
    return hidden;
}

}  // namespace gt
