#include "explain/diagnose/search.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <set>

#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/suspects.hpp"

namespace gt {
namespace {

// Pixels drawn from each group.
constexpr std::size_t screening_pixels = 300;
constexpr std::size_t proof_pixels = 10000;

// What a cause must explain to be named although some pixels stay outside.
constexpr double nearly_all = 0.99;

constexpr std::size_t most_proved = 6;
constexpr std::size_t pair_bases = 3;

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    tbb::parallel_for(std::size_t{0}, count,
                      [&](std::size_t i) { tbb::this_task_arena::isolate([&] { work(i); }); });
}

std::multiset<std::string> cause_names(const Hypothesis& hypothesis) {
    std::multiset<std::string> names;
    for (const Cause& cause : hypothesis.causes) names.insert(cause.name);
    return names;
}

struct Attempt : Candidate {
    const Hypothesis* base = nullptr;  // Itself, less the last suspect.
    bool fitted = false;
    std::optional<Score> proof;
    double distance = 0;
    bool nearer = false;  // Than its base.
};

class CauseSearch {
public:
    CauseSearch(const Witness& witness, const Scene& scene, const PixelGroups& groups)
        : witness_(&witness),
          sample_(groups.draw(screening_pixels, 1)),
          proof_(groups.draw(proof_pixels, 2)),
          fixed_(shader_suspects(scene)),
          fits_(parameter_suspects(scene)) {
        for (Suspect& suspect : capture_suspects()) fixed_.push_back(std::move(suspect));
        misfit_as_given_ = score_hypothesis(witness, {.scene = scene}, sample_).misfit;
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
            std::optional<Hypothesis> hypothesis = (*suspects[i])(base, *witness_, sample_);
            if (!hypothesis || cause_names(*hypothesis).count(hypothesis->causes.back().name) > 1) return;
            attempts[i].score = score_hypothesis(*witness_, *hypothesis, sample_);
            attempts[i].hypothesis = std::move(*hypothesis);
            attempts[i].base = &base;
            attempts[i].fitted = i < fit_count;
        });
        std::erase_if(attempts, [](const Attempt& a) { return a.base == nullptr; });
        rank(attempts);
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
            if (i > 0 && !screened) return;
            attempt.proof = score_hypothesis(*witness_, attempt.hypothesis, proof_);
            if (attempt.proof->explained < nearly_all) return;
            attempt.distance = mean_distance(*witness_, attempt.hypothesis, proof_);
            attempt.nearer = attempt.distance < mean_distance(*witness_, *attempt.base, proof_);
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
                if (!alone) alone = mean_distance(*witness_, fit.hypothesis, proof_);
                Hypothesis faultless = pair.hypothesis;
                faultless.scene.faults = {};
                const bool needs_fault = pair.hypothesis.scene.faults.empty() ||
                                         !score_hypothesis(*witness_, faultless, proof_).outside.empty();
                pair.nearer = needs_fault && pair.distance < 0.99 * *alone;
            }
        }
    }

private:
    const Witness* witness_;
    Sample sample_, proof_;
    std::vector<Suspect> fixed_, fits_;
    double misfit_as_given_ = 0;
};

/// `exactly`: with no pixel outside. Nearest first, and the catalogue before a fit.
std::vector<Candidate> those_that_fit(std::vector<Attempt> attempts, bool exactly) {
    std::erase_if(attempts,
                  [&](const Attempt& a) { return !a.nearer || (exactly && !a.proof->outside.empty()); });
    std::ranges::stable_sort(attempts, {}, [](const Attempt& a) {
        return std::tuple(a.fitted, a.proof->outside.size(), a.hypothesis.causes.size(), a.distance);
    });
    // Endless values of the fade's start and range give no blend at all. None of them is worth naming.
    const auto unblended = [](const Attempt& a) {
        return cause_names(a.hypothesis).contains(cause_of(Slip::no_blend).name);
    };
    if (std::ranges::any_of(attempts, unblended))
        std::erase_if(attempts, [&](const Attempt& a) { return a.fitted && !unblended(a); });

    std::vector<Candidate> fitting;
    std::set<std::multiset<std::string>> listed;
    for (const Attempt& attempt : attempts) {
        // transition-high is one value of a mistyped transition, and no rival to it.
        std::multiset<std::string> names = cause_names(attempt.hypothesis);
        if (names.erase(cause_of(Fault::transition_high).name) > 0)
            names.insert(cause_of(Slip::transition_mistyped).name);
        if (listed.insert(names).second) fitting.push_back({attempt.hypothesis, *attempt.proof});
    }
    return fitting;
}

/// An engine's noise is not ours. If the scene does not say so, that may be all that is wrong, or hide what
/// is.
void allow_other_noise(const CauseSearch& search, const Witness& witness, const Scene& scene,
                       SearchResult& result) {
    Hypothesis loose{.scene = scene, .causes = {cause_of(Slip::other_noise)}};
    bool changed = false;
    for (Mesh& mesh : loose.scene.meshes) {
        changed |= mesh.blend.enabled && mesh.blend.noise_strength > 0 &&
                   !std::exchange(mesh.blend.noise_unknown, true);
    }
    if (!changed || scene.volumes.empty()) return;
    if (const Score alone = score_hypothesis(witness, loose, search.proof()); alone.outside.empty()) {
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

SearchResult search_causes(const Witness& witness, const Scene& scene, const PixelGroups& groups) {
    CauseSearch search(witness, scene, groups);
    const Hypothesis correct{.scene = scene};
    std::vector<Attempt> singles = search.attempt(correct, true, true);
    search.prove(singles);

    SearchResult result{.fitting = those_that_fit(singles, true), .proof = search.proof()};
    if (result.fitting.empty() && !singles.empty()) {
        search.learn_from(*singles.front().proof);
        if (singles.front().fitted && singles.front().proof->explained > 0.9) {
            // The fit may only have lacked those pixels.
            std::vector<Attempt> refits = search.attempt(correct, false, true);
            search.prove(refits);
            result.fitting = those_that_fit(refits, true);
        }
    }
    if (result.fitting.empty() && !singles.empty()) {
        std::vector<Attempt> pairs = search.attempt_pairs(singles);
        search.prove(pairs);
        search.reject_patched_fits(singles, pairs);
        result.fitting = those_that_fit(pairs, true);
        if (result.fitting.empty()) result.fitting = those_that_fit(singles, false);
        if (result.fitting.empty()) result.fitting = those_that_fit(pairs, false);
    }
    if (result.fitting.empty() && groups.failing(Zone::band) > 0)
        allow_other_noise(search, witness, scene, result);

    for (const Attempt& single : singles)
        result.others.push_back({single.hypothesis, single.proof.value_or(single.score)});
    std::ranges::stable_sort(result.others, std::greater{},
                             [](const Candidate& c) { return std::pair(c.score.explained, c.score.mended); });
    return result;
}

std::vector<Fault> hidden_faults(const Witness& witness, const Scene& scene, const Sample& sample) {
    std::vector<Fault> faults(all_faults().begin(), all_faults().end());
    std::erase_if(faults, [&](Fault fault) { return !fault_applies(scene, fault); });
    std::vector<Score> scores(faults.size());
    in_parallel(faults.size(), [&](std::size_t i) {
        scores[i] = score_hypothesis(witness, with_fault({.scene = scene}, faults[i]), sample);
    });
    std::vector<Fault> hidden;
    for (std::size_t i = 0; i < faults.size(); ++i) {
        if (scores[i].outside.empty()) hidden.push_back(faults[i]);
    }
    return hidden;
}

}  // namespace gt
