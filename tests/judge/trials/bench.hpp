#pragma once

#include <vector>

#include "device/gpu.hpp"
#include "judge/judge.hpp"
#include "judge/profile.hpp"

namespace gt::trials {

/// A device, its profile and the scenes to try on it.
struct Bench {
    Gpu gpu = Gpu();
    Profile profile;
    std::vector<Scene> scenes;
};

/// Correct captures under random cameras and parameters. True if none has a pixel outside its bounds.
bool try_random_views(Bench& bench, unsigned first_seed, unsigned count);

/// Every fault on every scene, against the bounds and against thresholds. True if the bounds catch all.
bool tabulate_faults(Bench& bench);

/// Each fault on one scene after another, until it fails. True if all do.
bool find_first_failures(Bench& bench);

}  // namespace gt::trials
