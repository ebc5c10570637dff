#pragma once

#include <functional>
#include <span>
#include <vector>

/// Which of several things is faster, and how surely.
namespace gt {

/// A median, and an interval that holds the true one at least 99 times in 100.
struct Estimate {
    double median = 0;
    double low = 0;
    double high = 0;
};

/// From order statistics, so it assumes nothing of the distribution. Takes at least 8 samples.
Estimate estimate_median(std::vector<double> samples);

struct Timing {
    Estimate milliseconds;
    Estimate ratio;  // To the first runner's time in the same round.

    bool differs() const { return ratio.low > 1 || ratio.high < 1; }
};

struct Race {
    std::vector<Timing> timings;
    int rounds = 0;
    bool settled = false;  // Every ratio is known to within 2 %.
};

/// Each runner does its work once and returns the milliseconds that it took. After a warm-up, all run once a
/// round in a changing order, until the race is settled or `out_of_time` says so.
Race race(std::span<const std::function<double()>> runners, const std::function<bool()>& out_of_time);

}  // namespace gt
