#pragma once

#include <filesystem>
#include <span>

#include "device/gpu.hpp"
#include "judge/profile.hpp"
#include "render/render.hpp"

namespace gt::trials {

struct RandomProgram;
using Generator = RandomProgram (*)(unsigned seed);

struct Device {
    Gpu gpu;
    Profile profile = profile_for_device(gpu.name());
};

/// Empty if each inner range lies within `bounds`, and a judgement that uses them is that of all the bounds.
std::string sifting_fault(const Scene& scene, const Tolerances& device, const Bounds& bounds,
                          const Image& capture);

/// True if every program is drawn by both sides and none has a pixel outside its bounds.
bool try_random_programs(Device& device, Generator generator, unsigned first_seed, unsigned count);

/// Writes the seed's scene to `folder`. If it fails, its shader is first cut down to what still does.
void write_reduced(Device& device, unsigned seed, const std::filesystem::path& folder);

/// Whether that many programs, between them, use each arithmetic row of the tables of operations.
bool programs_use_every_operation(unsigned count);

/// Up to `count` mutants of each scene's shader, against the bounds and against thresholds. True if the
/// correct captures pass, and 95 % of the mutants that plainly change the picture fail.
bool try_mutants(std::size_t count, std::span<const std::filesystem::path> scenes);

}  // namespace gt::trials
