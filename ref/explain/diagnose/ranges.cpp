#include "explain/diagnose/ranges.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "explain/diagnose/measures.hpp"

namespace gt {
namespace {

/// To three digits, away from the failing pixels.
double outwards(double value, bool down) {
    if (value == 0 || std::isinf(value)) return value;
    const double step = std::pow(10, std::floor(std::log10(abs(value))) - 2);
    return down ? min(value, step * std::floor(value / step)) : max(value, step * std::ceil(value / step));
}

/// NaN is in every range, since it tells nothing.
bool lies_in(float value, const Whereabouts::Range& range) {
    return !(value < range.low || value > range.high);
}

Whereabouts measured(std::vector<Whereabouts::Range> ranges, std::span<const Channel> channels,
                     std::span<const Outcome> outcomes) {
    std::vector<const Plane*> planes;
    for (const Whereabouts::Range& range : ranges)
        planes.push_back(&std::ranges::find(channels, range.channel, &Channel::name)->values);
    std::array<double, 3> all{};
    std::array<double, 3> inside{};
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        bool holds = true;
        for (std::size_t k = 0; k < ranges.size(); ++k) holds = holds && lies_in((*planes[k])[i], ranges[k]);
        all[static_cast<std::size_t>(outcomes[i])] += 1;
        inside[static_cast<std::size_t>(outcomes[i])] += holds ? 1 : 0;
    }
    return {.ranges = std::move(ranges),
            .failing = inside[1] / max(all[1], 1.0),
            .passing = all[0] > 0 ? inside[0] / all[0] : 1};
}

/// Open at an end that leaves out few passing pixels. Empty if a failing pixel has no number.
std::optional<Whereabouts::Range> range_of(const Channel& channel, std::span<const Outcome> outcomes,
                                           double spared) {
    std::vector<double> failing;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        if (outcomes[i] != Outcome::failed) continue;
        if (!std::isfinite(channel.values[i])) return std::nullopt;
        failing.push_back(channel.values[i]);
    }
    if (failing.empty()) return std::nullopt;
    Whereabouts::Range range{channel.name, outwards(quantile(failing, spared), true),
                             outwards(quantile(failing, 1 - spared), false)};
    double under = 0;
    double over = 0;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        if (outcomes[i] != Outcome::passed) continue;
        under += channel.values[i] < range.low ? 1 : 0;
        over += channel.values[i] > range.high ? 1 : 0;
    }
    if (under + over == 0) return std::nullopt;
    if (channel.name == "object") return range.low == range.high ? std::optional(range) : std::nullopt;
    if (under < 0.15 * over) range.low = -HUGE_VAL;
    if (over < 0.15 * under) range.high = HUGE_VAL;
    return range;
}

}  // namespace

std::vector<Whereabouts> single_ranges(std::span<const Channel> channels, std::span<const Outcome> outcomes,
                                       double spared) {
    std::vector<Whereabouts> all;
    for (const Channel& channel : channels) {
        if (const auto range = range_of(channel, outcomes, spared))
            all.push_back(measured({*range}, {&channel, 1}, outcomes));
    }
    std::ranges::stable_sort(all, {}, [](const Whereabouts& where) {
        const std::string& name = where.ranges[0].channel;
        const bool plain = name.starts_with("branch:") || name == "object";
        const bool gap = name.size() > 2 && name[name.size() - 2] == '-';
        return where.passing + (gap ? 0.1 : 0) - (plain && where.passing < most_passing ? 0.1 : 0);
    });
    return all;
}

Whereabouts with_more_ranges(Whereabouts where, std::span<const Channel> channels,
                             std::span<const Outcome> outcomes, double spared) {
    const auto with_one_more = [&](std::vector<Whereabouts::Range> ranges) {
        std::vector<Outcome> left(outcomes.begin(), outcomes.end());
        for (const Whereabouts::Range& range : ranges) {
            const Plane& values = std::ranges::find(channels, range.channel, &Channel::name)->values;
            for (std::size_t i = 0; i < left.size(); ++i) {
                if (!lies_in(values[i], range)) left[i] = Outcome::sky;
            }
        }
        for (const Whereabouts& single : single_ranges(channels, left, spared)) {
            if (single.passing > 0.85) break;
            if (std::ranges::count(ranges, single.ranges[0].channel, &Whereabouts::Range::channel) > 0)
                continue;
            ranges.push_back(single.ranges[0]);
            break;
        }
        return measured(std::move(ranges), channels, outcomes);
    };
    if (where.passing <= 0.15) return where;
    where = with_one_more(where.ranges);
    if (where.ranges.size() == 1) return where;

    // The best range alone is often a blur of two, and no longer the best beside the second.
    if (Whereabouts other = with_one_more({where.ranges[1]}); other.passing < where.passing)
        where = std::move(other);

    // Each makes the statement harder to read, so a third comes only where two say too little.
    return where.passing > most_passing ? with_one_more(where.ranges) : where;
}

}  // namespace gt
