#include "judge/race.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace gt {
namespace {

constexpr int warm_up_rounds = 3;  // Drivers finish compiling in the first.
constexpr int fewest_rounds = 16;
constexpr int most_rounds = 4096;
constexpr double settled_ratio = 0.02;

/// Two copies of one shader were measured to differ by about this on a GPU, past their own interval:
/// docs/evidence.md.
constexpr double ratio_resolution = 0.01;

std::vector<Timing> timings_of(const std::vector<std::vector<double>>& times) {
    std::vector<Timing> timings;
    for (const std::vector<double>& own : times) {
        std::vector<double> ratios(own.size());
        std::ranges::transform(own, times[0], ratios.begin(), std::divides{});
        Estimate ratio = estimate_median(ratios);
        if (!timings.empty()) {
            ratio.low *= 1 - ratio_resolution;
            ratio.high *= 1 + ratio_resolution;
        }
        timings.push_back({estimate_median(own), ratio});
    }
    return timings;
}

}  // namespace

Estimate estimate_median(std::vector<double> samples) {
    std::ranges::sort(samples);
    const std::size_t count = samples.size();
    const auto n = static_cast<double>(count);
    // The number of samples below the true median is binomial. Leave out as many as make up half a percent.
    std::size_t outer = 0;
    double log_chance = -n * std::log(2.0);
    for (double tail = std::exp(log_chance);; ++outer) {
        log_chance += std::log((n - static_cast<double>(outer)) / static_cast<double>(outer + 1));
        tail += std::exp(log_chance);
        if (tail > 0.005) break;
    }
    return {(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[outer], samples[count - 1 - outer]};
}

Race race(std::span<const std::function<double()>> runners, const std::function<bool()>& out_of_time) {
    std::vector<std::vector<double>> times(runners.size());
    std::vector<std::size_t> order(runners.size());
    std::iota(order.begin(), order.end(), 0);
    std::mt19937 shuffler(std::random_device{}());

    Race result;
    for (int round = 1 - warm_up_rounds, next_look = fewest_rounds;; ++round) {
        std::ranges::shuffle(order, shuffler);
        for (const std::size_t i : order) {
            const double milliseconds = std::max(runners[i](), 1e-6);  // A timer counts whole nanoseconds.
            if (round > 0) times[i].push_back(milliseconds);
        }
        // Each look is a chance to stop on a fluke, so they are few.
        const bool last = round >= fewest_rounds && (round == most_rounds || out_of_time());
        if (round < next_look && !last) continue;
        next_look *= 2;
        result = {timings_of(times), round};
        result.settled = std::ranges::all_of(result.timings, [](const Timing& timing) {
            return timing.ratio.high - timing.ratio.low <= 2 * settled_ratio * timing.ratio.median;
        });
        if (result.settled || last) return result;
    }
}

}  // namespace gt
