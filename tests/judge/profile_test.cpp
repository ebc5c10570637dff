#include "judge/profile.hpp"

#include "core/files.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"

namespace gt::test {
namespace {

std::string generic_with(std::string_view before, std::string_view after) {
    Profile profile = load_profile("generic");
    profile.tolerances.snap_pixels = 0.125;
    std::string text = profile_text(profile);
    return text.replace(text.find(before), before.size(), after);
}

TEST(Profile, TheDeviceNamePicksOne) {
    EXPECT_EQ(profile_for_device("llvmpipe (LLVM 15.0.6, 256 bits), OpenGL 4.5").name, "llvmpipe");
    EXPECT_EQ(profile_for_device("llvmpipe (LLVM 23.1.1), OpenGL 4.6 Mesa 26.2.3").name, "recent-llvmpipe");
    EXPECT_EQ(profile_for_device("AMD Radeon RX 6800, OpenGL 4.6 Mesa 26.2.3").name, "generic");
    EXPECT_EQ(profile_for_device("NVIDIA H100 80GB HBM3/PCIe/SSE2, OpenGL 3.3").name, "nvidia");
    EXPECT_EQ(profile_for_device("AMD Radeon RX 6800 (navi21, LLVM 15.0.6)").name, "generic");
    EXPECT_EQ(profile_for_device("").name, "generic");
}

TEST(Profile, OnlyACaptureThatRecordsFloatFilteringGetsTheNarrowOne) {
    const std::string device = "llvmpipe (LLVM 15.0.6, 256 bits), OpenGL 4.5 Mesa 22.3.6";
    const Profile& wide = profile_for_device(device);
    const Profile& narrow = profile_for_device(device + ", filtering in float");
    EXPECT_EQ(narrow.name, "llvmpipe-float");
    EXPECT_LT(narrow.tolerances.filter_unorm8, wide.tolerances.filter_unorm8 / 1000);
    EXPECT_EQ(narrow.tolerances.lod_below, wide.tolerances.lod_below);
    EXPECT_EQ(profile_for_device("llvmpipe (LLVM 23.1.1), OpenGL 4.6 Mesa 26.2.3, filtering in float").name,
              "recent-llvmpipe-float");
    EXPECT_EQ(profile_for_device("llvmpipe (LLVM 15.0.6, 128 bits), Mesa 22.3.6, filtering in float").name,
              "llvmpipe-quads");
    EXPECT_EQ(profile_for_device("llvmpipe (LLVM 23.1.1, 128 bits), Mesa 26.2.3, filtering in float").name,
              "recent-llvmpipe-float");
    EXPECT_THAT([] { parse_profile("format = 2\nname = 'x'\nbased_on = 'mine'", "p.toml"); },
                refuses("p.toml:3: based_on is"));
}

TEST(Profile, LoadsByNameInAnyCaseAndListsTheNamesOtherwise) {
    EXPECT_EQ(load_profile("NVIDIA").name, "nvidia");
    EXPECT_THAT([] { load_profile("nvida"); }, refuses("llvmpipe, nvidia"));
}

TEST(Profile, SurvivesBeingWrittenWhateverItsTextHolds) {
    Profile profile = load_profile("llvmpipe");
    profile.name = "a \"quoted\" \\ name\n[x]";
    profile.devices = {"Gerät", "b'"};
    profile.tolerances.lod_above = 0.1 + 0.2;
    profile.tolerances.lod_formula = LodFormula::either;
    const TempFolder folder;
    write_profile(folder / "mine.toml", profile);

    const Profile read = load_profile(to_utf8(folder / "mine.toml"));
    EXPECT_EQ(read.name, profile.name);
    EXPECT_EQ(read.devices, profile.devices);
    EXPECT_EQ(read.sources, profile.sources);
    EXPECT_EQ(read.tolerances.lod_above, 0.1 + 0.2);
    EXPECT_EQ(read.tolerances.lod_formula, LodFormula::either);
}

TEST(Profile, Format1HasTheSpecificationsFunctionsAndFormat2ItsOwn) {
    const Profile old = load_profile(to_utf8(source_folder() / "tests/fixtures/format1/profile.toml"));
    EXPECT_EQ(parse_profile(profile_text(old), "p.toml").tolerances.functions.sin_cos_error, 0.0008);

    const Profile later = load_profile(to_utf8(source_folder() / "tests/fixtures/format2/profile.toml"));
    EXPECT_LT(later.tolerances.functions.sin_cos_error, 1e-5);
    EXPECT_TRUE(later.tolerances.functions.half_precision);
    EXPECT_EQ(old.tolerances.anisotropy.filter, AnisotropicFilter::unknown);
    EXPECT_EQ(later.tolerances.anisotropy.filter, AnisotropicFilter::box);
    EXPECT_FALSE(later.tolerances.anisotropy.explicit_gradients);
}

TEST(Profile, ANumberNeedsItsSource) {
    Profile profile = load_profile("generic");
    profile.sources.erase("texel_offset");
    const TempFolder folder;
    EXPECT_THAT([&] { write_profile(folder / "p.toml", profile); }, refuses("texel_offset.source is empty"));
    EXPECT_FALSE(std::filesystem::exists(folder / "p.toml"));
}

TEST(Profile, BadInputNamesFileLineAndCause) {
    const auto parsing = [](std::string_view before, std::string_view after) {
        return [=] { parse_profile(generic_with(before, after), "p.toml"); };
    };
    EXPECT_THAT(parsing("format = 2", "format = 3"),
                refuses("p.toml:1: format is 3; it must be from 1 to 2"));
    EXPECT_THAT(parsing("[exp2_steps]", "[exp2_step]"), refuses("did you mean exp2_steps"));
    EXPECT_THAT(parsing("value = true", "value = 1"), refuses("half_precision.value is 1"));
    EXPECT_THAT(parsing("[snap_pixels]", "[snap_pixel]"), refuses("did you mean snap_pixels"));
    for (const char* value : {"value = nan", "value = -1", "value = inf", "value = \"1\""}) {
        EXPECT_THAT(parsing("value = 0.125", value), refuses("p.toml:11: snap_pixels.value is"));
    }
    EXPECT_THAT([] { parse_profile("format = 1\nname = 'x'", "p.toml"); }, refuses("lod_formula is missing"));
}

TEST(Profile, AKeyOfThousandsOfPartsIsRefused) {
    for (const int parts : {8'000, 1'000'000}) {
        std::string key = "a";
        for (int i = 0; i < parts; ++i) key += ".a";
        EXPECT_THAT([&] { parse_profile(key + " = 1", "p.toml"); }, refuses("p.toml"));
    }
}

}  // namespace
}  // namespace gt::test
