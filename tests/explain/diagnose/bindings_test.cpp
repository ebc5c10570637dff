#include <gmock/gmock.h>

#include <cmath>

#include "core/files.hpp"
#include "core/json.hpp"
#include "explain/diagnose/diagnose.hpp"
#include "explain/diagnose/diagnose_gbuffer.hpp"
#include "judge/profile.hpp"
#include "support/folders.hpp"
#include "test_scenes.hpp"

namespace gt::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class ShaderDiagnosis : public testing::Test {
protected:
    /// With one piece of the shader's text replaced.
    Scene splat(const std::vector<std::string>& overrides = {}, const std::string& from = "main",
                const std::string& to = "main") const {
        std::string text = R"(#version 330
            uniform sampler2D grass, rock, mask;
            uniform float tiling, gain, exposure;
            uniform mat2 turn;
            in vec2 uv;
            out vec4 colour;
            void main() {
                float weight = texture(mask, uv).r;
                vec3 albedo = texture(grass, turn * uv * tiling).rgb;
                vec3 stone = texture(rock, uv * 3.0).rgb;
                if (uv.x > 0.7)
                    albedo = albedo * albedo + 0.2;
                colour = vec4(mix(albedo, stone, weight) * gain * exposure, 1.0);
            })";
        write_text(folder_ / "splat.frag", text.replace(text.find(from), from.size(), to));
        constexpr std::string_view scene = R"(
            camera = { size = [48, 48], top_down = true }
            [terrain]
            heightmap = 0
            extent = 64
            [terrain.shader]
            file = "splat.frag"
            inputs = { uv = "uv" }
            uniforms = { tiling = 2, gain = 0.9, exposure = 1.1, turn = [[0.8, 0.6], [-0.6, 0.8]] }
            [terrain.shader.textures]
            grass = { generate = "grass", size = 32 }
            rock = { generate = "rock", size = 32 }
            mask = { generate = "paint", size = 16, features = 3, softness = 0.5, address = "clamp" }
        )";
        return parse_scene(scene, folder_ / "splat.toml", {.overrides = overrides}).scene;
    }

    Diagnosis of(const Image& capture, const DiagnoseOptions& options = {}) const {
        return diagnose(splat(), capture, load_profile("nvidia").tolerances, options);
    }

    /// "VERDICT CAUSE SUBJECT..."
    std::string outcome_of(const Scene& drawn) const {
        const Json json = Json::parse(diagnosis_json(of(render(drawn).frame)));
        std::string words =
            json["verdict"].get<std::string>() + " " + json["causes"].at(0)["name"].get<std::string>();
        for (const Json& subject : json["causes"][0]["subjects"]) words += " " + subject.get<std::string>();
        return words;
    }

    Scene with_texture(const std::string& name, const std::function<void(TextureBinding&)>& change) const {
        Scene scene = splat();
        change(scene.terrain.shader[0].bindings.textures.at(name));
        return scene;
    }

private:
    TempFolder folder_;
};

TEST_F(ShaderDiagnosis, NamesTheTexture) {
    EXPECT_EQ(outcome_of(splat({"terrain.shader.textures.rock.srgb=true"})), "fault texture-srgb rock");
    EXPECT_EQ(outcome_of(splat({"terrain.shader.textures.grass=[0,0,0,1]"})), "fault texture-unbound grass");
    EXPECT_EQ(outcome_of(splat({}, "texture(rock, uv * 3.0).rgb", "texture(rock, uv * 3.0).bgr")),
              "fault texture-channels-swapped rock");
    Scene swapped = splat();
    auto& textures = swapped.terrain.shader[0].bindings.textures;
    std::swap(textures.at("grass"), textures.at("rock"));
    EXPECT_EQ(outcome_of(swapped), "fault textures-swapped grass rock");
}

TEST_F(ShaderDiagnosis, NamesTheSampler) {
    EXPECT_EQ(
        outcome_of(with_texture("rock", [](TextureBinding& t) { t.sampler.address.fill(Address::mirror); })),
        "fault texture-address rock");
    EXPECT_EQ(outcome_of(with_texture("grass", [](TextureBinding& t) { t.sampler.lod_bias = 1; })),
              "fault lod-bias grass");
}

TEST_F(ShaderDiagnosis, NamesTheUniform) {
    EXPECT_EQ(outcome_of(splat({}, "turn * uv", "uv * turn")), "fault matrix-transposed turn");
    const Diagnosis tiling = of(render(splat({"terrain.shader.uniforms.tiling=3.4"})).frame);
    EXPECT_THAT(tiling.causes.at(0).subjects, ElementsAre("tiling"));
    EXPECT_THAT(tiling.causes[0].fitted.at(0).in_capture, ElementsAre(testing::DoubleNear(3.4, 0.01)));
}

TEST_F(ShaderDiagnosis, TwoFactorsOfOneProductAreRivals) {
    const Diagnosis diagnosis = of(render(splat({"terrain.shader.uniforms.gain=0.45"})).frame);
    EXPECT_EQ(diagnosis.finding, Finding::ambiguous);
    EXPECT_THAT(diagnosis.deciding_capture, testing::AllOf(HasSubstr("gain"), HasSubstr("exposure")));
}

TEST_F(ShaderDiagnosis, AChangeOfCodeIsNarrowedDownAndThenTraced) {
    const Scene changed = splat({}, "albedo + 0.2", "albedo + 0.3");
    const Image capture = render(changed).frame;
    const Diagnosis alone = of(capture);
    EXPECT_EQ(alone.finding, Finding::unexplained);
    EXPECT_THAT(alone.answer, HasSubstr("only where the branch at splat.frag:11 is taken"));

    const Diagnosis traced = of(capture, {.rewritten = &changed});
    EXPECT_EQ(traced.finding, Finding::fault);
    EXPECT_EQ(traced.causes.at(0).line, 12);
}

TEST_F(ShaderDiagnosis, NarrowsDownToABandOrToTwoConditionsOrToEverywhere) {
    const auto answer = [&](const std::string& where) {
        return of(render(splat({}, "exposure, 1.0);", "exposure, 1.0); if (" + where + ") colour.g += 0.2;"))
                      .frame)
            .answer;
    };
    EXPECT_THAT(answer("abs(uv.y - 0.5) < 0.25"), testing::ContainsRegex("only where .*\\[1\\] .* is from "));
    EXPECT_THAT(answer("uv.x > 0.5 && uv.y > 0.5"),
                testing::ContainsRegex("only where .* and where .* \\(0% of the passing"));
    EXPECT_THAT(answer("true"), HasSubstr("nearly everywhere"));
}

TEST_F(ShaderDiagnosis, NanIsNamedWithItsLineThoughTheBoundsAllowIt) {
    const Scene rooted = splat({}, "albedo * albedo", "sqrt(albedo - uv.y)");
    const Diagnosis diagnosis = diagnose(rooted, render(rooted).frame, load_profile("nvidia").tolerances);
    EXPECT_EQ(diagnosis.finding, Finding::fault);
    EXPECT_EQ(diagnosis.causes.at(0).name, "not-finite");
    EXPECT_EQ(diagnosis.causes[0].line, 12);
}

TEST_F(ShaderDiagnosis, FindsSeamsAtTileBorders) {
    EXPECT_EQ(outcome_of(splat({}, "turn * uv * tiling", "fract(turn * uv * tiling)")),
              "ambiguous mip-seams grass");
}

TEST_F(ShaderDiagnosis, SaysWhenErrorsAreARounding) {
    const Scene rounded =
        splat({}, "* exposure, 1.0);", "* exposure, 1.0); colour = floor(colour * 255.0) / 255.0 - 0.001;");
    EXPECT_THAT(diagnose(splat(), render(rounded).frame, {}).evidence,
                Contains(HasSubstr("size of a rounding to 8 bits")));
}

/// Reinhard's curve at an exposure of 1.7, in 8 bits.
Image screenshot_of(const Image& frame) {
    Image picture{.width = frame.width, .height = frame.height};
    for (const char* name : {"R", "G", "B"}) {
        Channel& channel = picture.add(name);
        channel.precision = {Precision::Kind::unorm, 8};
        std::ranges::transform(frame.find(name)->values, channel.values.begin(),
                               [](float v) { return std::round(255 * 1.7F * v / (1 + 1.7F * v)) / 255; });
    }
    return picture;
}

TEST(Screenshot, GivesAHintAndNeverAVerdict) {
    const Scene larger = rock_on_slope({"camera.size=[160,100]"});
    const Image dark = screenshot_of(drawn_with(larger, {Fault::landscape_normal_tangent}));
    const Diagnosis diagnosis = diagnose(rock_on_slope(), dark, {});
    EXPECT_TRUE(diagnosis.hint);
    EXPECT_EQ(diagnosis.finding, Finding::ambiguous);
    EXPECT_EQ(diagnosis.causes.at(0).name, "landscape-normal-tangent");
    EXPECT_THAT(diagnosis.evidence.at(0), HasSubstr("Reinhard"));

    const Diagnosis correct = diagnose(rock_on_slope(), screenshot_of(drawn_with(rock_on_slope())), {});
    EXPECT_TRUE(correct.hint);
    EXPECT_THAT(correct.causes, testing::IsEmpty());
    EXPECT_THAT(diagnose_gbuffer(dark).deciding_capture, HasSubstr("HighResShot"));
}

}  // namespace
}  // namespace gt::test
