#include <gmock/gmock.h>

#include <cstring>

#include "support/folders.hpp"
#include "support/refusal.hpp"
#include "unreal/asset_text.hpp"
#include "unreal/writer/recipe.hpp"

namespace gt::test {
namespace {

using testing::HasSubstr;

std::string text_of(const Draft& draft, Engine engine = {}) {
    return unreal::asset_text(unreal::parse_asset(draft.bytes(engine), "A.uasset"));
}

auto opening(Bytes bytes) {
    return [bytes = std::move(bytes)] { unreal::parse_asset(bytes, "M_Rock.uasset"); };
}

Bytes patched(Bytes bytes, std::size_t offset, std::uint32_t value) {
    std::memcpy(&bytes.at(offset), &value, sizeof value);
    return bytes;
}

TEST(Package, PrintsWiresMasksAndTheDefaultsThatAreNotStored) {
    Draft m{"Material", "/Game/M_Half"};
    m.fields["Roughness"] = m.add("Divide", {{"A", m.add("WorldPosition").take("b")}});
    EXPECT_EQ(text_of(m), R"(Material M_Half

Material
  Roughness <- MaterialExpressionDivide_0
  bTangentSpaceNormal = true
  bUseMaterialAttributes = false

MaterialExpressionDivide_0 "Divide"
  A <- MaterialExpressionWorldPosition_0 .b
  ConstA = 1
  ConstB = 2

MaterialExpressionWorldPosition_0 "Absolute World Position"
)");
}

TEST(Package, SaysTheSameInEveryVersion) {
    Recipe recipe;
    recipe.instance.override_parameter("岩 𝄞", 0.25);
    EXPECT_THAT(text_of(recipe.instance),
                HasSubstr("岩 𝄞 (scalar) = 0.25\n  bUseLandscapeBlend (switch) = true"));
    for (const Engine engine :
         {Engine{4, 19}, {4, 22}, {4, 24}, {4, 27}, {5, 0}, {5, 1}, {5, 3}, {5, 4}, {5, 6}, {5, 7}}) {
        for (const Draft* draft : {&recipe.landscape, &recipe.cliff, &recipe.fade, &recipe.instance})
            EXPECT_EQ(text_of(*draft, engine), text_of(*draft)) << engine.major << "." << engine.minor;
        EXPECT_EQ(unreal::parse_asset(recipe.cliff.bytes(engine), "A.uasset").engine_minor, engine.minor);
    }
}

TEST(Package, MovingNodesLeavesTheTextAlone) {
    Draft moved = Recipe().cliff;
    for (int x = 0; Draft::Expression & node : moved.nodes)
        node.fields["MaterialExpressionEditorX"] = x += 16;
    EXPECT_EQ(text_of(moved), text_of(Recipe().cliff));
}

TEST(Package, NamesWhatItCannotRead) {
    const Bytes whole = Recipe().cliff.bytes({4, 27});
    const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";
    EXPECT_THAT(opening({pointer.begin(), pointer.end()}), refuses("M_Rock.uasset: a Git LFS pointer"));
    EXPECT_THAT(opening(patched(whole, 12, 0)), refuses("cooked"));
    EXPECT_THAT(opening(patched(whole, 37, 0x80000000)), refuses("cooked"));
    EXPECT_THAT(opening(patched(whole, 12, 510)), refuses("before Unreal 4.19"));
    EXPECT_THAT(opening(patched(Recipe().cliff.bytes({5, 7}), 16, 1019)), refuses("newer than Unreal 5.7"));
    EXPECT_THAT(opening(Bytes(100, 'x')), refuses("not an Unreal editor package"));
    EXPECT_THAT(opening(patched(whole, 41, 0x7FFFFFFF)), refuses("a table of 2147483647 entries"));
}

TEST(Package, RefusesEveryTruncation) {
    const Bytes whole = Recipe().instance.bytes();
    for (auto end = whole.begin(); end != whole.end(); ++end)
        ASSERT_THAT(opening({whole.begin(), end}), refuses("truncated")) << end - whole.begin();
}

TEST(Package, TheExamplesAreWhatTheWriterWrites) {
    const TempFolder folder;
    write_examples(folder.path());
    int files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
        if (entry.is_directory()) continue;
        const auto kept =
            source_folder() / "examples/unreal" / entry.path().lexically_relative(folder.path());
        EXPECT_TRUE(read_file(entry.path()) == read_file(kept)) << kept << ": run write_unreal_examples";
        ++files;
    }
    EXPECT_EQ(files, 24);
}

}  // namespace
}  // namespace gt::test
