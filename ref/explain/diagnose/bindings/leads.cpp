#include <algorithm>

#include "core/parallel.hpp"
#include "explain/diagnose/bindings/changes.hpp"
#include "explain/diagnose/suspects.hpp"

namespace gt {
namespace {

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
    const auto try_out = [&](std::vector<Change>& list) {
        for_each_index(static_cast<int>(list.size()),
                       [&](int i) { run_isolated([&] { list[i].loss = screen.loss(list[i].edit); }); });
    };
    append(sampler_changes(slots));
    append(input_changes(slots));
    append(built_in_changes(scene, slots, thorough));
    keep_suspects(screen, slots, changes);
    try_out(changes);
    std::ranges::stable_sort(changes, {}, &Change::loss);

    std::vector<Change> finer;
    constexpr int most_refined = 4;
    int refined = 0;
    for (const Change& change : changes) {
        if (change.loss < 1 && !change.finer.empty() && refined++ < most_refined)
            finer.insert(finer.end(), change.finer.begin(), change.finer.end());
    }
    try_out(finer);
    append(std::move(finer));
    const bool near = std::ranges::any_of(changes, [](const Change& change) { return change.loss < 0.2; });
    append(fit_uniforms(screen, slots, thorough && !near));
    std::ranges::stable_sort(changes, {}, &Change::loss);
    return changes;
}

}  // namespace

std::vector<Hypothesis> binding_leads(const HypothesisTester& tester, const Scene& scene, Sample sample,
                                      bool thorough) {
    constexpr std::size_t most_leads = 8;
    constexpr int most_forms = 3;  // Of one cause: exact values cannot tell apart what bounds can.
    const Slots slots = slots_of(scene);
    const std::vector<Change> changes =
        screened_changes(Screen(tester, scene, std::move(sample)), scene, slots, thorough);
    std::vector<Hypothesis> leads;
    for (const Change& change : changes) {
        if (leads.size() == most_leads || change.loss > min(0.98, 0.1 + 3 * changes[0].loss)) break;
        const auto same = [&](const Hypothesis& lead) { return is_same_cause(lead.causes[0], change.cause); };
        if (std::ranges::count_if(leads, same) == most_forms) continue;
        change.edit(leads.emplace_back(Hypothesis{.scene = scene, .causes = {change.cause}}).scene);
    }
    return leads;
}

}  // namespace gt
