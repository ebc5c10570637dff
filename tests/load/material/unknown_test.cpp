#include "core/files.hpp"
#include "load/material/material_scene.hpp"
#include "render/shader_survey.hpp"

namespace gt::test {
namespace {

class Unknown : public MaterialScene {
protected:
    Out slope_mask() { return m.call("/Engine/Functions/SlopeMask", {{"FalloffPower", number(2)}}); }
};

TEST_F(Unknown, SpansItsRangeAndLeavesOtherPinsAlone) {
    m.fields = {{"Roughness", m.add("Multiply", {{"A", slope_mask()}, {"ConstB", 0.5}})},
                {"BaseColor", number(0.25)}};
    const LoadedScene loaded = load();
    EXPECT_THAT(bounds(loaded.scene, "roughness"), is_range(0, 0.5));
    EXPECT_THAT(bounds(loaded.scene, "albedo.R"), is_range(0.25, 0.25));
    EXPECT_THAT(loaded.notes, has_note("SlopeMask is unknown (0 to 1), and reaches Roughness. Frames"));
    EXPECT_THAT(loaded.notes, has_note("float SlopeMask(float FalloffPower)"));
    EXPECT_THAT(bounds(load("ranges.SlopeMask = [0.25, 0.5]").scene, "roughness"), is_range(0.125, 0.25));
    EXPECT_THAT([&] { load("ranges.SlopMask = [0, 1]"); }, refuses("did you mean SlopeMask?"));

    for (const TraceValue& value : trace_pixel(loaded.scene, pixel)) EXPECT_NE(value.name, "shown_and_range");

    const std::vector<Uncertainty> causes = find_uncertainties(loaded.scene, {}, widest_colour);
    ASSERT_FALSE(causes.empty());
    EXPECT_THAT(causes[0].what, testing::HasSubstr("in \"SlopeMask\""));
    EXPECT_THAT(find_uncertainties(loaded.scene, {}, widest_colour, {.arithmetic_only = true}),
                testing::IsEmpty());
}

TEST_F(Unknown, TwoOfOneRangeDoNotCancel) {
    const Out difference = m.add("Subtract", {{"A", slope_mask()}, {"B", slope_mask()}});
    m.fields["Roughness"] = m.add("ConstantBiasScale", {{"Input", difference}});
    EXPECT_THAT(bounds(load().scene, "roughness"), is_range(0, 1));
}

TEST_F(Unknown, NoiseSpansTheSumOfItsLevels) {
    m.fields["Roughness"] = m.add("Noise", {{"Levels", 2}, {"OutputMin", 0.25}, {"OutputMax", 0.5}});
    EXPECT_THAT(bounds(load().scene, "roughness"), is_range(0.25, 0.625));
}

TEST_F(Unknown, APreludeSuppliesIt) {
    m.fields = {{"Roughness", slope_mask()}, {"BaseColor", m.add("Noise", {{"Scale", 0.001}})}};
    write_text(folder / "own.hlsl", R"(// float Noise(float wrong)
        float SlopeMask(float FalloffPower, float3 VertexNormalWS, float Contrast = 0.125) {
            return Contrast * FalloffPower * VertexNormalWS.z;
        }
        float Noise(in float3 Position, float Scale) { return Position.x * Scale; })");
    const LoadedScene loaded = load("prelude = \"own.hlsl\"");
    EXPECT_THAT(bounds(loaded.scene, "roughness"), is_range(0.25, 0.25));
    EXPECT_NEAR(drawn(loaded.scene, "albedo.G"), 0.25, 1e-6);
    EXPECT_THAT(loaded.notes, testing::Not(has_note("unknown")));

    write_text(folder / "own.hlsl", "float SlopeMask(float Power) { return Power; }");
    EXPECT_THAT([&] { load("prelude = \"own.hlsl\""); },
                refuses("would fit float SlopeMask(float FalloffPower)"));
}

TEST_F(Unknown, IsWhatAMissingFunctionOrTheEnginesCodeGives) {
    m.fields = {
        {"Roughness", m.call("/Game/MF_Gone", {})},
        {"BaseColor", m.add("Custom", {{"Code", "return View.GameTime;"}, {"Description", "Clock"}})}};
    const LoadedScene loaded = load();
    EXPECT_THAT(bounds(loaded.scene, "roughness"), is_range(0, 1));
    EXPECT_THAT(bounds(loaded.scene, "albedo.B"), is_range(0, 1));
    EXPECT_THAT(loaded.notes, has_note("/Game/MF_Gone is missing; restore it as"));
    EXPECT_THAT(loaded.notes,
                has_note("Clock is unknown (any value), and reaches BaseColor: its code does not compile"));
}

TEST_F(Unknown, IsAParameterWithTwoDefaultsUntilItIsSet) {
    m.fields = {{"Roughness", m.scalar("Wet", 0.25)}, {"BaseColor", m.scalar("wet", 0.75)}};
    EXPECT_THAT(bounds(load().scene, "roughness"), is_range(0.25, 0.75));
    EXPECT_THAT(bounds(load("uniforms.Wet = 0.5").scene, "albedo.R"), is_range(0.5, 0.5));
}

}  // namespace
}  // namespace gt::test
