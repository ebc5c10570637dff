#include "judge/race.hpp"

#include <gtest/gtest.h>

#include <array>
#include <numeric>

#include "support/dice.hpp"

namespace gt::test {
namespace {

TEST(Race, TheIntervalOfAMedianIsTheSignTests) {
    // P(3 or fewer heads in 20) is 0.0013 and P(4 or fewer) 0.0059, so the 4th sample from each end bounds
    // it.
    std::vector<double> samples(20);
    std::iota(samples.rbegin(), samples.rend(), 1);
    const Estimate estimate = estimate_median(samples);
    EXPECT_EQ(estimate.median, 10.5);
    EXPECT_EQ(estimate.low, 4);
    EXPECT_EQ(estimate.high, 17);
}

/// On a machine that slows down steadily, with a tenth of noise and the odd long stall.
Race noisy_race(unsigned seed, double second_cost) {
    trials::Dice dice(seed, 0);
    double slowness = 1;
    const auto runner = [&](double cost) {
        return [&, cost] {
            slowness *= 1.001;
            const double stall = dice.chance(0.05) ? 5 : 1;
            return cost * slowness * stall * dice.between(0.9, 1.1);
        };
    };
    const std::array<std::function<double()>, 2> runners{runner(1), runner(second_cost)};
    return race(runners, [] { return false; });
}

TEST(Race, SeesThroughNoiseDriftAndStalls) {
    int false_alarms = 0;
    for (unsigned seed = 0; seed < 20; ++seed) {
        false_alarms += noisy_race(seed, 1).timings[1].differs() ? 1 : 0;
        const Race unequal = noisy_race(seed, 1.1);
        EXPECT_TRUE(unequal.settled);
        EXPECT_GT(unequal.timings[1].ratio.low, 1);
        EXPECT_NEAR(unequal.timings[1].ratio.median, 1.1, 0.04);
    }
    EXPECT_LE(false_alarms, 2);
}

TEST(Race, SaysWhenTimeRanOutFirst) {
    int call = 0;
    const std::array<std::function<double()>, 2> runners{[] { return 1.0; },
                                                         [&] { return 1.0 + ++call % 2; }};
    const Race result = race(runners, [] { return true; });
    EXPECT_FALSE(result.settled);
    EXPECT_EQ(result.rounds, 16);
}

}  // namespace
}  // namespace gt::test
