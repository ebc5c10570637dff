#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>

#include <cmath>

#include "render/shader_survey.hpp"
#include "support/shader_scene.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;

class ShaderDrawing : public testing::Test, public FlatShaderScene {
protected:
    static float at(const Image& image, const std::string& channel, int x, int y) {
        return image.find(channel)->values[image.index(x, y)];
    }
    static std::array<float, 4> colour(const Image& image, int x, int y) {
        return {at(image, "R", x, y), at(image, "G", x, y), at(image, "B", x, y), at(image, "A", x, y)};
    }
};

TEST_F(ShaderDrawing, OpenGlCountsRowsAndQuadsFromTheBottom) {
    const Scene scene = with(
                            "void main() { float yy = gl_FragCoord.y * gl_FragCoord.y; o = "
                            "vec4(gl_FragCoord.xy, dFdy(yy), dFdx(p.x)); }",
                            "", 4, 5)
                            .scene;
    // The top row is the first of a quad whose other row is off the screen: 5.5^2 - 4.5^2.
    EXPECT_THAT(colour(render(scene).frame, 1, 0), ElementsAre(1.5, 4.5, 10, 1));
    EXPECT_THAT(colour(render(scene).frame, 1, 4), ElementsAre(1.5, 0.5, 2, 1));
}

TEST_F(ShaderDrawing, BoundsTakeEitherRowOfAQuadUnlessTheDerivativeIsFine) {
    const Scene scene = with(
                            "void main() { float v = gl_FragCoord.x * gl_FragCoord.y; o = vec4(dFdx(v), "
                            "dFdxFine(v), dFdx(p.x), 0); }",
                            "", 256, 256)
                            .scene;
    const Bounds bounds = render_bounds(scene, {.snap_pixels = 0.01, .float_ulps = 4});
    EXPECT_NEAR(at(bounds.low, "R", 4, 255), 0.5, 1e-5);
    EXPECT_NEAR(at(bounds.high, "R", 4, 255), 1.5, 1e-5);
    EXPECT_EQ(at(bounds.high, "G", 4, 255), 0.5);
    // Each pixel's position is uncertain by over 0.01, but its neighbour's moves with it.
    EXPECT_GT(at(bounds.high, "position.X", 4, 255) - at(bounds.low, "position.X", 4, 255), 0.02);
    EXPECT_LT(at(bounds.high, "B", 4, 255) - at(bounds.low, "B", 4, 255), 0.02);
}

TEST_F(ShaderDrawing, AReadThatHasNoWeightIsLeftOutOnlyWhereThatChangesNothing) {
    const auto drawn = [&](const std::string& line) {
        return with(
                   "uniform sampler2D map;\nvoid main() { float w = max(p.x - 8.0, 0.0); vec4 t = "
                   "texture(map, p.xz / 16.0);\n" +
                       line + " }",
                   "textures.map = { generate = 'rock', size = 16 }")
            .scene;
    };
    const Image plain = render(drawn("o = t;")).frame;
    const Image weighted = render(drawn("o = vec4(w * (t.r - 2.0), mix(1.0, t.g, w), 0, 0);")).frame;
    const Image also_alone = render(drawn("o = vec4(w * t.r, t.g, 0, 0);")).frame;
    const Image not_finite = render(drawn("o = vec4(w * sqrt(t.r - 2.0));")).frame;
    for (int x = 0; x < 16; ++x) {
        const double w = std::max(x - 7.5, 0.0);
        EXPECT_NEAR(at(weighted, "R", x, 3), w * (at(plain, "R", x, 3) - 2), 1e-5);
        EXPECT_NEAR(at(weighted, "G", x, 3), 1 + w * (at(plain, "G", x, 3) - 1), 1e-5);
        EXPECT_EQ(at(also_alone, "G", x, 3), at(plain, "G", x, 3));
        EXPECT_TRUE(std::isnan(at(not_finite, "R", x, 3)));
    }
}

TEST_F(ShaderDrawing, ADiscardShowsWhatIsBehindAndAnUncertainOneBoth) {
    const Scene scene = with("void main() { if (p.x < 4.501) discard; o = vec4(1); }").scene;
    const Image frame = render(scene).frame;
    EXPECT_EQ(at(frame, "object", 4, 2), 0);
    EXPECT_EQ(at(frame, "object", 5, 2), 1);
    const Bounds bounds = render_bounds(scene, {.snap_pixels = 0.01, .float_ulps = 4});
    for (const auto& [x, low, high] : {std::array{3, 0, 0}, {4, 0, 1}, {5, 1, 1}}) {
        EXPECT_EQ(at(bounds.low, "object", x, 2), low);
        EXPECT_EQ(at(bounds.high, "A", x, 2), high);
    }
}

TEST_F(ShaderDrawing, APixelWhoseDiscardIsUndefinedMayStillShowItsRead) {
    const Scene scene = with(
                            "uniform sampler2D t; void main() { if (sqrt(-p.x) > 1.0) discard; o = "
                            "textureLod(t, p.xz, 0.0); }",
                            "textures = { t = [0.9, 0.9, 0.9] }")
                            .scene;
    EXPECT_GE(at(render_bounds(scene, {}).high, "R", 4, 2), 0.9F);
}

TEST_F(ShaderDrawing, APlainDerivativeNeedNotEqualACoarseOne) {
    const Scene scene =
        with("void main() { float v = gl_FragCoord.x * gl_FragCoord.y; o = vec4(dFdx(v) - dFdxCoarse(v)); }")
            .scene;
    EXPECT_GE(at(render_bounds(scene, {}).high, "R", 4, 2), 1);
}

TEST_F(ShaderDrawing, AVertexStageDisplacesAndFeedsThePixelStage) {
    write("a.vert",
          "in vec3 p; uniform mat4 m; out float along; flat out int whole;\n"
          "void main() { along = p.x; whole = 7; gl_Position = m * vec4(p.x * 0.5, p.y - 0.25, p.z, 1); }");
    write("a.frag",
          "in float along; flat in int whole; out vec4 o; void main() { o = vec4(along, whole, "
          "gl_FrontFacing, 1); }");
    const Image frame = render(load("[terrain.shader]\nfile = 'a.frag'\nvertex = 'a.vert'\ninputs = { p = "
                                    "'position' }\nuniforms = { m = '$view_projection' }")
                                   .scene)
                            .frame;
    EXPECT_THAT(colour(frame, 1, 7), ElementsAre(3, 7, 1, 1));
    EXPECT_NEAR(at(frame, "position.X", 1, 7), 1.5, 1e-5);
    EXPECT_NEAR(at(frame, "position.Y", 1, 7), -0.25, 1e-5);
    EXPECT_EQ(at(frame, "object", 8, 7), 0);
}

TEST_F(ShaderDrawing, ALaterPassReadsAnEarlierOneAsItIsStored) {
    write("first.frag",
          "out vec4 o; void main() { float shown = gl_FragCoord.y; o = vec4(0.301, shown / 255.0, 7, 0); }");
    write("second.frag",
          "uniform sampler2D t; out vec4 o; void main() { o = 255.0 * texelFetch(t, ivec2(gl_FragCoord.xy), "
          "0); }");
    const Scene scene = load(
                            "[[terrain.shader]]\nname = 'first'\nfile = 'first.frag'\nstorage = 'unorm8'\n"
                            "[[terrain.shader]]\nfile = 'second.frag'\ntextures = { t = { pass = 'first' } }")
                            .scene;
    const Image frame = render(scene, {.probes = {"shown"}}).frame;
    EXPECT_NEAR(at(frame, "R", 3, 0), 77, 1e-4);
    EXPECT_EQ(at(frame, "B", 3, 0), 255);
    EXPECT_EQ(at(frame, "shown.0", 3, 0), 7.5);
    const Bounds bounds = render_bounds(scene, {.unorm_write_codes = 0.6});
    EXPECT_NEAR(at(bounds.low, "G", 3, 0), 7, 1e-4);
    EXPECT_NEAR(at(bounds.high, "G", 3, 0), 8, 1e-4);
}

TEST_F(ShaderDrawing, OnePixelAloneReadsAnEarlierPassNearItAndFarFromIt) {
    write("first.frag", "out vec4 o; void main() { o = vec4(gl_FragCoord.x); }");
    write("second.frag",
          "uniform sampler2D t; out vec4 o; float to(int x) { return texelFetch(t, ivec2(gl_FragCoord.xy) + "
          "ivec2(x, 0), 0).r; } void main() { o = vec4(to(0), to(1), to(5), 1); }");
    const Scene scene = load(
                            "[[terrain.shader]]\nname = 'first'\nfile = 'first.frag'\n"
                            "[[terrain.shader]]\nfile = 'second.frag'\ntextures = { t = { pass = 'first' } }")
                            .scene;
    const std::array<Pixel, 1> one{{{2, 3}}};
    EXPECT_THAT(colour(render(scene, {.pixels = one}).frame, 0, 0), ElementsAre(2.5, 3.5, 7.5, 1));
}

constexpr const char* branching =
    "uniform sampler2D t;\nvoid main() {\nfloat a = p.x * 2.0;\nif (a > 8.0)\na = textureLod(t, p.xz, "
    "0.0).g;\no = vec4(a); }";

TEST_F(ShaderDrawing, ATraceHasWhatThePixelExecutesInOrder) {
    const Scene scene = with(branching, "textures = { t = [0.25, 0.5, 0.75] }").scene;
    const auto steps = [&](int x) {
        std::vector<std::string> lines;
        for (const TraceValue& value : trace_pixel(scene, {x, 0})) {
            if (value.stage == "main")
                lines.push_back(fmt::format("{} {} {:g}", value.line, value.name, value.values[0]));
        }
        return lines;
    };
    EXPECT_THAT(steps(1), ElementsAre("5 a 3", "6 branch 0", "8 o 3"));
    EXPECT_THAT(steps(9), ElementsAre("5 a 19", "6 branch 1", "7 t.coordinate 9.5", "7 t.level 0", "7 t 0.25",
                                      "7 a 0.5", "8 o 0.5"));
}

TEST_F(ShaderDrawing, AProbeIsTheLastValueOrThatOfOneLine) {
    const Image frame = render(with(branching, "textures = { t = [0.25, 0.5, 0.75] }").scene,
                               {.probes = {"a", "a:5", "a:7", "none"}})
                            .frame;
    EXPECT_EQ(at(frame, "a.0", 9, 0), 0.5);
    EXPECT_EQ(at(frame, "a:5.0", 9, 0), 19);
    EXPECT_EQ(at(frame, "a:7.0", 1, 0), 0);
    EXPECT_EQ(frame.find("none.0"), nullptr);
}

TEST_F(ShaderDrawing, CostCountsOnlyWhatAPixelExecutes) {
    const ShaderCost cost = shader_cost(with(branching, "textures = { t = [0.25, 0.5, 0.75] }").scene);
    EXPECT_EQ(cost.reads[1], 0);
    EXPECT_EQ(cost.reads[9], 1);
    EXPECT_EQ(cost.operations[1], cost.operations[9]);
    EXPECT_GT(cost.operations[1], 1);
}

TEST_F(ShaderDrawing, AReadAtOneOfTwoPlacesSpansOnlyThose) {
    // Pixel 4 may read at either, and the two lie whole repeats apart.
    const std::string keys = "textures = { t = { generate = 'rock', seed = 1, size = 64 } }";
    const Scene scene = with(
                            "uniform sampler2D t; void main() { o = textureLod(t, p.x < 4.5 ? vec2(0.1, 0.2) "
                            ": vec2(1.1, 3.2), 0.0); }",
                            keys)
                            .scene;
    const Bounds bounds = render_bounds(scene, {.snap_pixels = 0.01, .float_ulps = 4});
    EXPECT_LT(at(bounds.high, "R", 4, 2) - at(bounds.low, "R", 4, 2), 1e-4);
}

TEST_F(ShaderDrawing, MediumPrecisionIsBoundedOnlyWhereTheDeviceHonoursIt) {
    const TempFolder folder;
    write_text(folder / "m.frag",
               "#version 300 es\nprecision mediump float; out vec4 o; void main() { float x = "
               "gl_FragCoord.x; o = vec4(x * x * 0.37); }");
    const Scene scene = load(fmt::format("[terrain.shader]\nfile = '{}'", to_utf8(folder / "m.frag"))).scene;
    const auto width = [&](bool halves) {
        const Bounds bounds = render_bounds(scene, {.functions = {.half_precision = halves}});
        return at(bounds.high, "R", 10, 0) - at(bounds.low, "R", 10, 0);
    };
    EXPECT_LT(width(false), 1e-4);
    EXPECT_THAT(width(true),
                testing::AllOf(testing::Gt(0x1p-5), testing::Lt(0.5)));  // A half of 40.8 has steps of 2^-5.
}

TEST(ShaderFrames, HaveTheSameBitsForAnyThreadCountAndWidth) {
    for (const std::string name : {"terrain400t", "canyon"}) {
        const Scene scene = load_scene(source_folder() / "examples/shaders" / (name + ".toml"),
                                       {.overrides = {"camera.size=[97,53]"}})
                                .scene;
        const std::uint64_t widest = render(scene, {.hash = true}).exact_hash;
        EXPECT_EQ(render(scene, {.widest_kernels = 1, .hash = true}).exact_hash, widest);
        const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
        EXPECT_EQ(render(scene, {.simd = false, .hash = true}).exact_hash, widest);
    }
}

}  // namespace
}  // namespace gt::test
