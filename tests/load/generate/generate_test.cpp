#include <algorithm>

#include "load/small_scene.hpp"

namespace gt::test {
namespace {

using Generators = SmallScene;

constexpr std::array material_names{"sand",      "grass", "dirt", "gravel", "rock",
                                    "sandstone", "mud",   "snow", "forest", "clouds"};

std::string material_key(const std::string& name, const std::string& more = "") {
    return "terrain.layer.0.material={size=64,generate='" + name + "'" + more + "}";
}

TEST_F(Generators, MaterialsHaveNoSeamWhereTheyRepeat) {
    for (const char* name : material_names) {
        const Texels texels = with({material_key(name)}).terrain.layers[0].albedo->texels;
        for (const bool columns : {false, true}) {
            const auto height = [&](int line, int i) {
                return texel_at(texels, 0, columns ? line % 64 : i, columns ? i : line % 64)[3];
            };
            std::array<double, 64> jumps{};
            for (int line = 0; line < 64; ++line) {
                for (int i = 0; i < 64; ++i) jumps[line] += abs(height(line + 1, i) - height(line, i));
            }
            EXPECT_LT(jumps.back(), std::ranges::max(std::span(jumps).first(63))) << name;
        }
    }
}

TEST_F(Generators, NormalsLeanDownhillAndCarryTheAlbedosHeight) {
    const Layer layer = with({material_key("rock")}).terrain.layers[0];
    const auto height = [&](int x, int y) { return texel_at(layer.albedo->texels, 0, x, y)[3]; };
    for (int i = 1; i < 63; ++i) {
        const Texel normal = texel_at(layer.normal->texels, 0, i, i);
        EXPECT_EQ(normal[3], height(i, i));
        EXPECT_LE((normal[0] - 0.5) * (height(i + 1, i) - height(i - 1, i)), 0);
        EXPECT_LE((normal[1] - 0.5) * (height(i, i + 1) - height(i, i - 1)), 0);
    }
}

TEST_F(Generators, TheSeedDecides) {
    const auto bytes = [&](const char* seed) {
        return with({material_key("dirt", seed)}).terrain.layers[0].albedo->texels.bytes;
    };
    EXPECT_TRUE(bytes(",seed=1") == bytes(""));
    EXPECT_FALSE(bytes(",seed=2") == bytes(""));
}

TEST_F(Generators, CompressionAndRoughnessAreAsAsked) {
    const Layer layer = with({material_key("sand", ",compress='bc3',roughness=[0.2,0.6]")}).terrain.layers[0];
    EXPECT_EQ(layer.albedo->texels.format, TexelFormat::bc3);
    EXPECT_EQ(layer.roughness.texture->low[layer.roughness.channel], 0.2);
    EXPECT_EQ(layer.roughness.texture->high[layer.roughness.channel], 0.6);
}

TEST_F(Generators, HeightmapsSpanTheRangeAtAnySize) {
    for (const std::string name : {"hills", "mountain", "dunes", "mesas", "slope"}) {
        for (const int size : {9, 50}) {
            const Scene scene =
                with({"terrain.heightmap={generate='" + name + "',size=" + std::to_string(size) + "}",
                      "terrain.height_range=[-2,6]"});
            EXPECT_EQ(scene.terrain.ground.rows, size);
            EXPECT_EQ(std::ranges::min(scene.terrain.ground.heights), -2) << name;
            EXPECT_EQ(std::ranges::max(scene.terrain.ground.heights), 6) << name;
        }
    }
}

TEST_F(Generators, PaintFollowsHeightAndSlope) {
    // A plane at 45 degrees, from height 0 at the first column to 64 at the last.
    const auto paint = [&](const std::string& rule, int x) {
        const Scene scene =
            with({"terrain.heightmap={generate='slope',size=9}", "terrain.height_range=[0,64]",
                  "terrain.layer.1.weight={generate='paint',size=8,softness=0.05," + rule + "}"});
        return texel_at(scene.terrain.masks[0]->texels, 0, x, 4)[0];
    };
    EXPECT_EQ(paint("height=[32,99]", 2), 0);
    EXPECT_EQ(paint("height=[32,99]", 5), 1);
    EXPECT_EQ(paint("slope=[35,55]", 2), 1);
    EXPECT_EQ(paint("slope=[55,90]", 2), 0);
    EXPECT_EQ(paint("cover=1,amount=0.6", 2), 0.6);
}

TEST_F(Generators, AWallCastsItsShadowAwayFromTheSun) {
    std::vector<Texel> wall(std::size_t{65} * 2, {0, 0, 0, 1});
    wall[40][0] = wall[65 + 40][0] = 1;
    write_texture("wall.dds", 65, wall);
    const Scene scene = with({"terrain.heightmap=wall.dds", "terrain.height_range=[0,10]",
                              "sun.direction=[2,1,0]", "terrain.info={generate='shadows',size=64}"});
    const auto visibility = [&](int x) { return texel_at(scene.terrain.info->texels, 0, x, 10)[3]; };
    EXPECT_EQ(visibility(17), 1);  // The shadow of a wall 10 high is 20 long.
    EXPECT_EQ(visibility(24), 0);
    EXPECT_EQ(visibility(44), 1);
}

}  // namespace
}  // namespace gt::test
