#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string_view>

#include "device/gpu.hpp"

namespace gt::test {

/// Skips the test on a machine with no OpenGL; under scripts/test it fails.
class OnGpu : public testing::Test {
protected:
    void SetUp() override;
    static Gpu& gpu();
};

/// Flat Terrain400 ground, 16 units square, seen from above at one pixel a unit: a red lower layer, and a
/// green stratum that the masks leave out. Every texture is a constant.
Scene flat_terrain();

/// A flat green landscape in Unreal's space with a red wall on it, which fades into the ground. The camera
/// faces the wall, and row j of its 16 is at a height of 155 - 10 j.
Scene wall_on_landscape();

/// With that file in place, as --shader puts it.
Scene with_shader(const Scene& scene, const std::filesystem::path& file);

float value_at(const Image& frame, std::string_view channel, int x, int y);

/// Over all channels. NaN counts as infinitely far.
double largest_difference(const Image& a, const Image& b);

}  // namespace gt::test
