#include "app/cli/program_test.hpp"
#include "core/files.hpp"

// Real captures from an NVIDIA H200, so that hardware is judged where there is no GPU.
namespace gt::test {
namespace {

class NvidiaCaptures : public ProgramTest {
protected:
    static std::string fixture(const std::string& name) {
        return to_utf8(source_folder() / "tests/fixtures/nvidia" / name);
    }
};

TEST_F(NvidiaCaptures, CorrectOnesPassUnderTheirOwnProfile) {
    EXPECT_THAT(run({"check", fixture("."), "--captures", fixture("captures/correct")}),
                exits_with(0, "profile nvidia"));
}

TEST_F(NvidiaCaptures, AnotherDevicesProfileDoesNotFit) {
    EXPECT_THAT(
        run({"check", fixture("."), "--captures", fixture("captures/correct"), "--profile", "llvmpipe"}),
        exits_with(1, "FAIL"));
}

TEST_F(NvidiaCaptures, AnisotropicOnesAreConclusiveOnlyUnderTheirOwnFilter) {
    const auto check = [&](const char* scene, const char* captures, const char* profile) {
        return run({"check", fixture(scene), "--captures", fixture(captures), "--set", "sampler.anisotropy=8",
                    "--profile", profile});
    };
    EXPECT_THAT(check("blend-on.toml", "captures-8x/correct/blend-on.exr", "nvidia"), exits_with(0, "PASS"));
    EXPECT_THAT(check("blend-on.toml", "captures-8x/correct/blend-on.exr", "generic"),
                exits_with(1, "INCONCLUSIVE"));
    // At this size its cliffs leave a little over a quarter undecided.
    EXPECT_THAT(check("steep-faces.toml", "captures-8x/correct/steep-faces.exr", "nvidia"),
                exits_with(1, "no pixel outside"));
    EXPECT_THAT(check("steep-faces.toml", "captures-8x/lod-bias/steep-faces.exr", "nvidia"),
                exits_with(1, "FAIL"));
}

TEST_F(NvidiaCaptures, FaultyOnesFailAndAreDiagnosed) {
    int faults = 0;
    for (const auto& folder : std::filesystem::directory_iterator(fixture("captures"))) {
        const std::string fault = to_utf8(folder.path().filename());
        if (fault == "correct") continue;
        const std::filesystem::path capture = std::filesystem::directory_iterator(folder)->path();
        const std::string scene = fixture(to_utf8(capture.stem()) + ".toml");
        EXPECT_THAT(run({"check", scene, "--captures", to_utf8(capture)}), exits_with(1, "FAIL")) << fault;
        const Outcome diagnosis = run({"diagnose", scene, "--capture", to_utf8(capture), "--json"});
        const std::size_t first_cause = diagnosis.out.find("\"name\"", diagnosis.out.find("\"causes\""));
        EXPECT_THAT(diagnosis.out.substr(first_cause), testing::StartsWith("\"name\": \"" + fault + "\""));
        ++faults;
    }
    EXPECT_EQ(faults, 5);
}

}  // namespace
}  // namespace gt::test
