#pragma once

#include <filesystem>
#include <string>

#include "device/gpu.hpp"
#include "judge/verdict.hpp"

namespace gt::test {

Scene shipped_scene(const std::string& name);

/// Captures the scene and judges it as `check` does, with the profile that the device's name picks.
CaptureVerdict capture_and_judge(Gpu& gpu, const Scene& scene, const std::filesystem::path& shader = {});

}  // namespace gt::test
