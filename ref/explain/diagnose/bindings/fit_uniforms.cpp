#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/parallel.hpp"
#include "explain/diagnose/bindings/changes.hpp"
#include "explain/diagnose/fit.hpp"
#include "explain/diagnose/measures.hpp"
#include "explain/diagnose/wording.hpp"

namespace gt {
namespace {

using Values = std::vector<double>;

/// Below this loss, a change has come near enough to end the slow searches.
constexpr double near_enough = 0.2;

/// Numbers of a uniform that are mistyped together: one, or one vector.
struct UniformPart {
    const NumberSlot* slot;
    std::size_t first, count;
    Screen::Terms reach;
    double likeness = 0, agreement = 0;

    Values given(double factor = 1) const {
        Values values(count);
        for (std::size_t i = 0; i < count; ++i) values[i] = factor * slot->given[first + i];
        return values;
    }

    SceneEdit with(const Values& values) const {
        Values all = slot->given;
        std::ranges::copy(values, all.begin() + static_cast<std::ptrdiff_t>(first));
        return slot->with(all);
    }

    /// Each number moves by another amount, so that a direction turns.
    std::array<SceneEdit, 2> disturbances(std::size_t turn = 0) const {
        Values up = given();
        Values down = given();
        for (std::size_t i = 0; i < count; ++i) {
            const double step =
                (up[i] == 0 ? 1 : abs(up[i])) * (0.45 + 0.17 * static_cast<double>((i + turn) % 3));
            const bool real = slot->type == ScalarType::real;
            up[i] += real ? 4 * step : 1;
            down[i] = real ? down[i] - step : 0;
        }
        return {with(up), with(down)};
    }

    void probe(const Screen& screen) {
        Screen::Effect effect = screen.effect(disturbances());
        reach = std::move(effect.reach);
        agreement = effect.agreement;
        likeness = screen.likeness(reach);
    }

    Change mistyped(const Screen& screen, const Values& values) const {
        Values all = slot->given;
        std::ranges::copy(values, all.begin() + static_cast<std::ptrdiff_t>(first));
        const std::size_t element = slot->rows * slot->columns;
        const bool in_array = all.size() > element && count <= element;
        const std::size_t from = in_array ? first / element * element : 0;
        const auto shown = [&](const Values& v) {
            return number_list(std::span(v).subspan(from, in_array ? element : v.size()));
        };
        return {
            .cause =
                {.name = "uniform-mistyped",
                 .symptom = fmt::format("the capture used {}{} = {} where the scene has {}", slot->label,
                                        in_array ? fmt::format("[{}]", first / element) : "", shown(all),
                                        shown(slot->given)),
                 .fix =
                     "set it alike in the engine and the scene, or look for a stray factor where it is used",
                 .fitted = {{.key = slot->key, .in_scene = slot->given, .in_capture = all}},
                 .subjects = {slot->subject}},
            .edit = with(values),
            .loss = screen.loss(with(values))};
    }

    /// Least squares from `start`, in steps of up to `stride` times the numbers' size.
    Change descend(const Screen& screen, const Values& start, double stride) const {
        double size = 0;
        for (const double value : start) size = max(size, abs(value));
        if (size == 0) size = max(abs(slot->given[first]), 0.1);
        const auto residuals = [&](const GroupValues& values) {
            return GroupValues{screen.residuals(with(values[0]))};
        };
        const auto misfit = [&](const GroupValues& values) { return Values{screen.loss(with(values[0]))}; };
        const std::vector<FitParameter> parameters(count, {.scale = stride * size});
        return mistyped(screen, fit_parameters(parameters, {start}, {residuals, misfit})[0]);
    }

    Change fit(const Screen& screen) const {
        const bool real = slot->type == ScalarType::real;
        const double value = slot->given[first];
        std::vector<Values> starts{given(0), Values(count, 1)};
        if (real) {
            for (const double factor : {1.0, -1.0, 0.1, 0.5, 2.0, 4.0, 10.0}) starts.push_back(given(factor));
            if (count == 1 && value != 0) starts.push_back({1 / value});
        } else if (slot->type != ScalarType::flag && count == 1) {
            for (const double other : {value - 2, value - 1, value + 1, value + 2, 2 * value})
                starts.push_back({max(other, 0.0)});
        }
        Values losses;
        for (const Values& start : starts) losses.push_back(screen.loss(with(start)));
        const Values& best = starts[std::ranges::min_element(losses) - losses.begin()];
        if (!real || count > 4) return mistyped(screen, best);
        Change found = descend(screen, best, 1);
        if (found.loss < near_enough / 4 || best == given() || found.loss > 0.9) return found;
        Change local = descend(screen, given(), 1);
        return local.loss < found.loss ? local : found;
    }
};

/// Drawing takes as long as the shader is, so many uniforms are disturbed together, and only those that then
/// move a failing value are kept and halved again. The likeliest groups go first, and only so many uniforms
/// are kept, so that the number of drawings does not grow with the shader.
std::vector<UniformPart> those_that_move(const Screen& screen, std::span<const UniformPart> all) {
    constexpr std::size_t few = 32;
    constexpr std::size_t most_kept = 128;
    std::multimap<double, std::span<const UniformPart>, std::greater<>> open{{1.0, all}};
    std::vector<UniformPart> kept;
    while (!open.empty() && kept.size() < most_kept) {
        const std::span<const UniformPart> parts = open.extract(open.begin()).mapped();
        if (parts.size() <= few) {
            kept.insert(kept.end(), parts.begin(), parts.end());
            continue;
        }
        for (const auto half : {parts.first(parts.size() / 2), parts.subspan(parts.size() / 2)}) {
            std::array<std::vector<SceneEdit>, 2> edits;
            for (std::size_t i = 0; i < 2 * half.size(); ++i)
                edits[i % 2].push_back(half[i / 2].disturbances(i / 2)[i % 2]);
            const Screen::Terms reach = screen.effect(std::array{in_turn(edits[0]), in_turn(edits[1])}).reach;
            if (screen.share_moved(reach, 0) > 0) open.emplace(screen.likeness(reach), half);
        }
    }
    std::ranges::sort(kept, {}, &UniformPart::slot);
    return kept;
}

double total(const Screen::Terms& terms) { return std::accumulate(terms.begin(), terms.end(), 0.0); }

/// The factors to try on a tiling: those that people type, and then all from 1/4 to 4, `step` apart.
Values tiling_factors(double value, double step) {
    Values factors;
    const double decade = std::pow(10, std::floor(std::log10(abs(value))) - 2);
    for (const double unit : {decade, 10 * decade, 100 * decade}) {
        for (int digits = 10; digits < 100; digits += digits < 40 ? 1 : 2) {
            const double factor = digits * unit / abs(value);
            if (factor > 0.2 && factor < 5) factors.push_back(factor);
        }
    }
    for (const double factor : {1.05, 1.1, 1.2, 1.25, 1.3, 1.5, 3.0})
        factors.insert(factors.end(), {factor, 1 / factor});
    factors.insert(factors.end(), {0.25, 0.6, 0.7, 0.75, 0.9});
    for (int k = 1; k * step < std::log(4); ++k)
        factors.insert(factors.end(), {std::exp(k * step), std::exp(-k * step)});
    return factors;
}

/// Spends at most `renders`, and takes off what it spends.
std::optional<Change> scan_tiling(const Screen& screen, const UniformPart& part, int& renders) {
    const auto moves = [&](double step) {
        return total(screen.effect(std::array{part.with(part.given(1 + step))}).reach);
    };
    // A texture that lies elsewhere is wrong wherever it shows, and by as much as under any other tiling.
    constexpr double least_likeness = 0.65;
    if (part.likeness < least_likeness) return std::nullopt;
    const double far = moves(0.3);
    const double wrong = screen.total_error();
    if (wrong < 0.4 * far || wrong > 4 * far) return std::nullopt;
    double step = 0.04;
    // What is smooth moves in proportion, by 4 / 30, and has been fitted already.
    if (part.slot->given[part.first] == 0 || moves(step) <= 0.25 * far) return std::nullopt;
    while (step > 0.004 && moves(step) > 0.7 * far) step /= 1.5;

    constexpr std::size_t batch = 48;
    const Values factors = tiling_factors(part.slot->given[part.first], step);
    std::optional<Change> best;
    for (std::size_t from = 0; from < factors.size() && renders > 0; from += batch) {
        Values losses(std::min(batch, factors.size() - from));
        renders -= static_cast<int>(losses.size());
        for_each_index(static_cast<int>(losses.size()),
                       [&](int i) { losses[i] = screen.loss(part.with(part.given(factors[from + i]))); });
        const auto least = std::ranges::min_element(losses);
        if (*least > 0.85 * min(quantile(losses, 0.5), 1.0)) continue;
        Change found = part.descend(screen, part.given(factors[from + (least - losses.begin())]), step);
        if (!best || found.loss < best->loss) best = std::move(found);
        if (best->loss < near_enough) break;
    }
    return best;
}

void add_whole_changes(const NumberSlot& slot, std::vector<Change>& changes) {
    const auto add = [&](const char* name, const char* what, const char* fix, const Values& values) {
        if (values != slot.given)
            changes.push_back(
                {{.name = name, .symptom = slot.label + what, .fix = fix, .subjects = {slot.subject}},
                 slot.with(values)});
    };
    Values values = slot.given;
    const std::size_t side = slot.rows;
    if (side > 1 && side == slot.columns) {
        for (std::size_t i = 0; i < values.size() / (side * side) * side * side; ++i)
            values[i] = slot.given[i / (side * side) * side * side + i % side * side + i / side % side];
        add("matrix-transposed", " is transposed",
            "upload it in the other order, or swap the sides of its product", values);
    }
    std::ranges::transform(slot.given, values.begin(), [](double value) { return as_half(value, false); });
    if (!slot.built_in) add("half-precision", " was rounded to half floats", "give it 32 bits", values);
}

std::vector<Change> whole_changes(const Screen& screen, const std::vector<UniformPart>& wholes) {
    std::vector<Change> changes;
    std::vector<Change> swaps;
    for (const UniformPart& a : wholes) {
        if (screen.covers(a.reach, 0)) add_whole_changes(*a.slot, changes);
        for (const UniformPart* b = wholes.data(); b != &a; ++b) {
            if (a.count != b->count || a.slot->type != b->slot->type || a.given() == b->given()) continue;
            Screen::Terms both = a.reach;
            for (std::size_t i = 0; i < both.size(); ++i) both[i] += b->reach[i];
            if (a.likeness == 0 || b->likeness == 0 || !screen.covers(both, 0)) continue;
            swaps.push_back(
                {.cause = {.name = "uniforms-swapped",
                           .symptom = fmt::format("{} and {} are swapped", b->slot->label, a.slot->label),
                           .fix = "give each the other's value, and check the layout of their block",
                           .subjects = {b->slot->subject, a.slot->subject}},
                 .edit =
                     [one = a.with(b->given()), other = b->with(a.given())](Scene& scene) {
                         one(scene);
                         other(scene);
                     },
                 .loss = -screen.likeness(both)});
        }
    }
    constexpr std::size_t most_swaps = 40;
    std::ranges::stable_sort(swaps, {}, &Change::loss);
    swaps.resize(std::min(swaps.size(), most_swaps));
    std::ranges::move(swaps, std::back_inserter(changes));
    for_each_index(static_cast<int>(changes.size()),
                   [&](int i) { changes[i].loss = screen.loss(changes[i].edit); });
    return changes;
}

/// Those that the failing pixels depend on, the likeliest first.
std::vector<UniformPart> suspect_parts(const Screen& screen, const std::vector<UniformPart>& wholes) {
    constexpr std::size_t most_numbers = 64;
    std::vector<UniformPart> parts;
    for (const UniformPart& whole : wholes) {
        if (!screen.covers(whole.reach, 0)) continue;
        parts.push_back(whole);
        const std::size_t vector = whole.slot->columns;
        for (std::size_t i = 0; whole.count > 1 && i < std::min(whole.count, most_numbers); ++i) {
            parts.push_back({whole.slot, i, 1});
            if (vector > 1 && vector < whole.count && i % vector == 0 && i + vector <= whole.count)
                parts.push_back({whole.slot, i, vector});
        }
    }
    for_each_index(static_cast<int>(parts.size()), [&](int i) {
        if (parts[i].reach.empty()) parts[i].probe(screen);
    });
    // A vector's numbers may be off in other ways than its probe's, so it agrees as well as any of them.
    for (UniformPart& vector : parts) {
        for (const UniformPart& part : parts) {
            if (part.slot == vector.slot && vector.count <= 4 && part.first >= vector.first &&
                part.first + part.count <= vector.first + vector.count)
                vector.agreement = max(vector.agreement, part.agreement);
        }
    }
    // Even a wrong tiling agrees by about a half: it and the probe both take away the right one's texels.
    constexpr double least_agreement = 0.2;
    std::erase_if(parts, [&](const UniformPart& part) {
        return !screen.covers(part.reach, 0) || part.agreement < least_agreement;
    });
    std::ranges::stable_sort(parts, std::greater{},
                             [](const UniformPart& part) { return part.agreement * part.likeness; });
    return parts;
}

}  // namespace

std::vector<Change> fit_uniforms(const Screen& screen, const Slots& slots, bool thorough) {
    std::vector<UniformPart> all;
    for (const NumberSlot& slot : slots.numbers) {
        if (!slot.given.empty()) all.push_back({&slot, 0, slot.given.size()});
    }
    std::vector<UniformPart> wholes = those_that_move(screen, all);
    for_each_index(static_cast<int>(wholes.size()), [&](int i) { wholes[i].probe(screen); });
    std::vector<Change> changes = whole_changes(screen, wholes);
    const auto is_near = [&] {
        return std::ranges::any_of(changes, [](const Change& c) { return c.loss < near_enough; });
    };

    // The first batch is fitted in any case, since it may hold a rival.
    constexpr std::size_t batch = 8;
    constexpr std::size_t most_parts = 16;
    const std::vector<UniformPart> parts = suspect_parts(screen, wholes);
    for (std::size_t from = 0; from < std::min(parts.size(), most_parts); from += batch) {
        std::vector<Change> fits(std::min(batch, parts.size() - from));
        for_each_index(static_cast<int>(fits.size()), [&](int i) { fits[i] = parts[from + i].fit(screen); });
        std::ranges::move(fits, std::back_inserter(changes));
        if (!thorough || is_near()) break;
    }
    int renders = 600;
    for (const UniformPart& part : std::span(parts).first(std::min(parts.size(), batch))) {
        if (!thorough || is_near() || renders <= 0) break;
        if (part.slot->type != ScalarType::real) continue;
        if (std::optional<Change> found = scan_tiling(screen, part, renders))
            changes.push_back(std::move(*found));
    }
    return changes;
}

}  // namespace gt
