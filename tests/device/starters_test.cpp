#include "device/starters.hpp"

#include "core/files.hpp"
#include "gpu_fixture.hpp"
#include "judged.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

class Starter : public OnGpu {
protected:
    /// With `right` in its text replaced by `wrong`.
    Verdict verdict(const char* file, const std::string& scene, std::string_view right = "",
                    std::string_view wrong = "") {
        std::string text(starter_shaders().at(file));
        text.replace(text.find(right), right.size(), wrong);
        write_text(folder_ / file, text);
        return capture_and_judge(gpu(), shipped_scene(scene), folder_ / file).verdict;
    }

private:
    TempFolder folder_;
};

TEST_F(Starter, Terrain400InGlslPasses) { EXPECT_EQ(verdict("terrain400.glsl", "grazing"), Verdict::pass); }

TEST_F(Starter, Terrain400InHlslPasses) { EXPECT_EQ(verdict("terrain400.hlsl", "grazing"), Verdict::pass); }

TEST_F(Starter, OneWrongCharacterInTheHlslFails) {
    EXPECT_EQ(verdict("terrain400.hlsl", "grazing", "+ 0.01 * t", "+ 0.1 * t"), Verdict::fail);
}

TEST_F(Starter, TheBlendInGlslPasses) { EXPECT_EQ(verdict("rvt.glsl", "blend-on"), Verdict::pass); }

TEST_F(Starter, TheBlendInHlslPasses) { EXPECT_EQ(verdict("rvt.hlsl", "half-outside"), Verdict::pass); }

}  // namespace
}  // namespace gt::test
