#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "image/write.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"

namespace gt::test {
namespace {

/// Two triangles over the whole of a 4 x 1 target, anticlockwise where y runs up: the first at depth 0.25
/// with the value 1, the second at 0.75 with the value 2.
class DrawScene : public testing::Test {
protected:
    template <class Word>
    void write_words(const char* name, const std::vector<Word>& words) {
        write_file(folder_ / name, {reinterpret_cast<const std::uint8_t*>(words.data()), 4 * words.size()});
    }

    Scene load(const std::string& target, const std::string& draw = "", std::uint32_t last_index = 5) {
        write_words<float>("v.bin", {-2, -2, 0.25, 1, 1, 9, -2, 0.25, 1, 1, -2, 9, 0.25, 1, 1,  //
                                     -2, -2, 0.75, 1, 2, 9, -2, 0.75, 1, 2, -2, 9, 0.75, 1, 2});
        write_words<std::uint32_t>("t.bin", {0, 1, 2, 3, 4, last_index});
        write_exr(folder_ / "before.exr", {4, 1, {{.name = "R", .values = {5, 6, 7, 8}}}});
        write_exr(folder_ / "depth.exr", {4, 1, {{.name = "Z", .values = {0.125F, 0.5F, 0.875F, 1}}}});
        write_text(folder_ / "s.frag",
                   "#version 330\nin float value; out vec4 c;\n"
                   "void main() { c = vec4(value, gl_FragCoord.z, gl_FrontFacing ? 1 : 0, 1); }\n");
        return parse_scene(
                   "[target]\nsize = [4, 1]\nbefore = 'before.exr'\n" + target +
                       "\n[[draw]]\nvertices = 'v.bin'\ntriangles = 't.bin'\nviewport = [0, 1, 4, -1]\n"
                       "attributes = [{ name = 'value', size = 1 }]\nshader.file = 's.frag'\n" +
                       draw,
                   folder_ / "scene.toml")
            .scene;
    }

    Plane drawn(const char* channel, const std::string& target, const std::string& draw = "") {
        return render(load(target, draw), {}).frame.find(channel)->values;
    }

private:
    TempFolder folder_;
};

TEST_F(DrawScene, ShowsTheNearestOrWithNoTestTheLast) {
    EXPECT_EQ(drawn("R", ""), Plane(4, 2.0F));
    EXPECT_EQ(drawn("R", "depth_test = 'less'"), Plane(4, 1.0F));
    EXPECT_EQ(drawn("R", "depth_test = 'greater'"), Plane(4, 2.0F));
}

TEST_F(DrawScene, KeepsWhatTheTargetHeldWhereItIsHiddenOrCutOff) {
    EXPECT_EQ(drawn("R", "depth_test = 'less'\ndepth_before = 'depth.exr'"), (Plane{5, 1, 1, 1}));
    EXPECT_EQ(drawn("R", "depth_test = 'greater'\ndepth_before = 'depth.exr'"), (Plane{2, 2, 7, 8}));
    EXPECT_EQ(drawn("R", "", "scissor = [1, 0, 2, 1]"), (Plane{5, 2, 2, 8}));
}

TEST_F(DrawScene, GivesTheWindowDepthOfItsConventions) {
    EXPECT_EQ(drawn("G", "clip_from_zero = false\ndepth_range = [0.5, 1]"), Plane(4, 0.9375F));
    EXPECT_EQ(drawn("G", "depth_test = 'less'\ndepth_range = [1, 0]"), Plane(4, 0.25F));
}

TEST_F(DrawScene, CullsEitherFace) {
    EXPECT_EQ(drawn("B", "", "cull = 'back'"), Plane(4, 1.0F));
    EXPECT_EQ(drawn("R", "", "cull = 'front'"), (Plane{5, 6, 7, 8}));
    EXPECT_EQ(drawn("R", "", "cull = 'front'\nfront = 'cw'"), Plane(4, 2.0F));
    EXPECT_EQ(drawn("B", "", "cull = 'front'\nfront = 'cw'"), Plane(4, 0.0F));
}

TEST_F(DrawScene, BlendsEachFragmentInOrder) {
    EXPECT_EQ(drawn("R", "", "blend.color = ['one', 'one']"), (Plane{8, 9, 10, 11}));
    EXPECT_EQ(drawn("R", "", "blend.color = ['one', 'one', 'subtract']"),
              (Plane{6, 7, 8, 9}));  // 2 - (1 - held)
    EXPECT_EQ(drawn("R", "depth_test = 'less'", "blend.color = ['one', 'one']"), (Plane{6, 7, 8, 9}));
    EXPECT_EQ(drawn("R", "depth_test = 'less'", "blend.color = ['one', 'one']\ndepth_write = false"),
              (Plane{8, 9, 10, 11}));
}

TEST_F(DrawScene, HonoursMasksAndTests) {
    const Plane held{5, 6, 7, 8};
    EXPECT_EQ(drawn("R", "", "write_mask = 'gba'"), held);
    EXPECT_EQ(drawn("R", "", "alpha_test = { test = 'less', reference = 0.5 }"), held);
    EXPECT_EQ(drawn("R", "", "stencil = { test = 'equal', pass = 'increment_clamp' }"), Plane(4, 1.0F));
    EXPECT_EQ(drawn("stencil.R", "layers = ['stencil']", "stencil.pass = 'decrement_wrap'"),
              Plane(4, 254.0F));
    EXPECT_EQ(drawn("window_depth.R", "layers = ['window_depth']\ndepth_bits = 16",
                    "depth_test = 'less'\ndepth_bias.constant = 4096"),
              Plane(4, 0.3125F));
}

TEST_F(DrawScene, RefusesAnIndexPastItsVertices) {
    EXPECT_THAT([&] { load("", "", 6); }, refuses("names vertex 6, and there are only 6"));
}

}  // namespace
}  // namespace gt::test
