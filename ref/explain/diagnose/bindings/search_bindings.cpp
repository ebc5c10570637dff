#include <algorithm>

#include "core/parallel.hpp"
#include "explain/diagnose/bindings/changes.hpp"
#include "explain/diagnose/search.hpp"
#include "explain/diagnose/suspects.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

// With fewer failing pixels than this, something would fit by chance.
constexpr std::size_t fewest_failing = 10;

template <class Item, class Work>
void work_on_each(std::vector<Item>& items, const Work& work) {
    for_each_index(static_cast<int>(items.size()), [&](int i) { run_isolated([&] { work(items[i]); }); });
}

/// Keeps the changes to textures that the failing pixels depend on: all black or all white moves them.
void keep_suspects(const Screen& screen, const Slots& slots, std::vector<Change>& changes) {
    std::vector<Screen::Terms> reaches(slots.textures.size());
    for_each_index(static_cast<int>(reaches.size()), [&](int t) {
        const TextureSlot& slot = slots.textures[t];
        reaches[t] = screen.effect(std::array{slot.filled({0, 0, 0, 0}), slot.filled({1, 1, 1, 1})}).reach;
    });
    for (Change& change : changes) {
        change.loss = -1;
        if (change.textures.empty()) continue;
        Screen::Terms sum(reaches[0].size());
        for (const std::size_t t : change.textures)
            std::ranges::transform(sum, reaches[t], sum.begin(), std::plus{});
        change.loss = screen.covers(sum, 0.1) ? -screen.likeness(sum) : 1;
    }
    constexpr std::size_t most_tried = 400;
    std::erase_if(changes, [](const Change& change) { return change.loss > 0; });
    std::ranges::stable_sort(changes, {}, &Change::loss);
    changes.resize(std::min(changes.size(), most_tried));
}

/// Least loss first.
std::vector<Change> screened_changes(const Screen& screen, const Scene& scene, const Slots& slots,
                                     bool thorough) {
    std::vector<Change> changes = texture_changes(slots);
    const auto append = [&](std::vector<Change> more) {
        std::ranges::move(more, std::back_inserter(changes));
    };
    const auto try_out = [&](Change& change) { change.loss = screen.loss(change.edit); };
    append(sampler_changes(slots));
    append(input_changes(slots));
    append(built_in_changes(scene, slots, thorough));
    keep_suspects(screen, slots, changes);
    work_on_each(changes, try_out);
    std::ranges::stable_sort(changes, {}, &Change::loss);

    std::vector<Change> finer;
    constexpr int most_refined = 4;
    int refined = 0;
    for (const Change& change : changes) {
        if (change.loss < 1 && !change.finer.empty() && refined++ < most_refined)
            finer.insert(finer.end(), change.finer.begin(), change.finer.end());
    }
    work_on_each(finer, try_out);
    append(std::move(finer));
    const bool near = std::ranges::any_of(changes, [](const Change& change) { return change.loss < 0.2; });
    append(fit_uniforms(screen, slots, thorough && !near));
    std::ranges::stable_sort(changes, {}, &Change::loss);
    return changes;
}

struct Lead : Candidate {
    double nearness = 1;  // The failing pixels' distance from its frame, over that from the scene's.
    bool proved = false;

    const Cause& cause() const { return hypothesis.causes.front(); }
};

std::vector<Lead> leads_of(const std::vector<Change>& changes, const Scene& scene) {
    constexpr std::size_t most_leads = 8;
    constexpr int most_forms = 3;  // Of one cause: exact values cannot tell apart what bounds can.
    std::vector<Lead> leads;
    for (const Change& change : changes) {
        if (leads.size() == most_leads || change.loss > min(0.98, 0.1 + 3 * changes[0].loss)) break;
        const auto same = [&](const Lead& lead) { return is_same_cause(lead.cause(), change.cause); };
        if (std::ranges::count_if(leads, same) == most_forms) continue;
        Lead& lead = leads.emplace_back(Lead{{{.scene = scene, .causes = {change.cause}}, {}}});
        change.edit(lead.hypothesis.scene);
    }
    return leads;
}

void add_catalogue(const Witness& witness, const Scene& scene, const Sample& sample,
                   std::vector<Lead>& leads) {
    std::vector<Suspect> suspects = capture_suspects();
    if (has_built_in_material(scene)) {
        std::ranges::move(shader_suspects(scene), std::back_inserter(suspects));
        std::ranges::move(parameter_suspects(scene), std::back_inserter(suspects));
    }
    std::vector<std::optional<Hypothesis>> found(suspects.size());
    for_each_index(static_cast<int>(found.size()), [&](int i) {
        run_isolated([&] { found[i] = suspects[i]({.scene = scene}, witness, sample); });
    });
    for (std::optional<Hypothesis>& hypothesis : found) {
        if (hypothesis) leads.push_back({{std::move(*hypothesis), {}}});
    }
}

}  // namespace

bool is_same_cause(const Cause& a, const Cause& b) {
    const auto kind = [](const Cause& cause) -> std::string_view {
        if (cause.name == fault_name(Fault::mask_channels_swapped)) return "texture-channels-swapped";
        return cause.name;
    };
    const auto holds = [](const Cause& group, const Cause& part) {
        return std::ranges::all_of(
            part.subjects, [&](const std::string& s) { return std::ranges::count(group.subjects, s) > 0; });
    };
    return kind(a) == kind(b) && (holds(a, b) || holds(b, a));
}

SearchResult search_bindings(const Witness& witness, const Scene& scene, const PixelGroups& groups,
                             bool thorough) {
    // The pages have a shader of their own, which may be wrong while the terrain on screen is right.
    const bool pages_only = thorough && !scene.volumes.empty() && groups.failing(Zone::terrain) == 0 &&
                            groups.failing(Zone::band) > 0;
    const auto draw = [&](std::size_t each, std::uint32_t seed) {
        return groups.draw(each, seed).those([&](const SamplePoint& point) {
            return !pages_only || point.object != terrain_object;
        });
    };
    SearchResult result{.proof = draw(10000, 2)};
    const Sample failing = result.proof.those(&SamplePoint::failed).thinned(2000);
    if (failing.pixels.empty()) return result;
    const bool provable = failing.pixels.size() >= fewest_failing;

    const Slots slots = slots_of(scene);
    // Each of several hundred changes is drawn on these, however many groups fail.
    constexpr std::size_t screen_pixels = 200;
    const std::size_t drawn = std::max(draw(screen_pixels, 3).pixels.size(), screen_pixels);
    const Screen screen(witness, scene,
                        draw(std::max(screen_pixels * screen_pixels / drawn, screen_pixels / 4), 3));
    std::vector<Lead> leads = leads_of(screened_changes(screen, scene, slots, thorough), scene);
    const Sample sample = draw(400, 1);
    if (has_shader(scene)) add_catalogue(witness, scene, sample, leads);

    const auto distance_of = [&](const Hypothesis& hypothesis) {
        return mean_distance(witness, hypothesis, provable ? failing : sample, geometry_channels);
    };
    const double distance = max(distance_of({.scene = scene}), 1e-30);
    work_on_each(leads, [&](Lead& lead) {
        lead.score = score_hypothesis(witness, lead.hypothesis, sample);
        lead.nearness = distance_of(lead.hypothesis) / distance;
        // Wide bounds prove nothing. Only an anisotropic filter is the device's own, and so never quite ours.
        if (!lead.score.outside.empty() || lead.nearness > (lead.cause().name == "anisotropy" ? 0.9 : 0.6))
            return;
        lead.score = score_hypothesis(witness, lead.hypothesis, result.proof);
        lead.proved = provable && lead.score.outside.empty();
        Cause& cause = lead.hypothesis.causes.front();
        if (pages_only && !cause.subjects.empty() && cause.subjects[0].starts_with("layer "))
            cause.symptom += " in the RVT's pages";
    });
    std::ranges::stable_sort(leads, {}, [](const Lead& lead) {
        return std::tuple(!lead.proved, lead.nearness, lead.cause().subjects.size());
    });

    // Anything can be fitted as a number, so a cause with a name of its own comes before a fit.
    const auto has_own_name = [&](const Cause& fit) {
        return fit.name == "uniform-mistyped" && std::ranges::any_of(leads, [&](const Lead& lead) {
                   return lead.proved && lead.cause().name == "matrix-transposed" &&
                          lead.cause().subjects == fit.subjects;
               });
    };
    std::vector<Cause> listed;
    for (const Lead& lead : leads) {
        const auto same = [&](const Cause& cause) { return is_same_cause(cause, lead.cause()); };
        if (std::ranges::any_of(listed, same) || has_own_name(lead.cause()) || lead.nearness >= 1) continue;
        listed.push_back(lead.cause());
        (lead.proved ? result.fitting : result.others).push_back({lead.hypothesis, lead.score});
    }
    std::ranges::stable_partition(result.fitting,
                                  [](const Candidate& c) { return c.hypothesis.causes[0].fitted.empty(); });
    return result;
}

}  // namespace gt
