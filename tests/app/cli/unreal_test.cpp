#include "app/cli/program_test.hpp"
#include "unreal/writer/recipe.hpp"

namespace gt::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class UnrealCommands : public ProgramTest {
protected:
    Outcome compare(const Draft& before, const Draft& after) {
        write_file(path("old.uasset"), before.bytes({4, 27}));
        write_file(path("new.uasset"), after.bytes());
        return run({"diff", "old.uasset", "new.uasset"});
    }
};

TEST_F(UnrealCommands, LintTakesAFolderAProjectOrOneAsset) {
    Recipe(Mistake::landscape_normal_tangent).save(path("Game/Content"));
    Draft{"StaticMesh", "/Game/SM_Rock"}.save(path("Game/Content"));
    Draft{"Material", "/Game/M_Autosave"}.save(path("Game/Saved"));
    write_text(path("Game/Game.uproject"), "{}");
    for (const char* given :
         {"Game", "Game/Content/", "Game/Game.uproject", "Game/Content/M_Landscape.uasset"}) {
        const Outcome outcome = run({"lint", given, "--json"});
        EXPECT_THAT(outcome, exits_with(1, R"("rule": "page-normal-tangent",
      "file": "Game/Content/M_Landscape.uasset")"));
        EXPECT_THAT(outcome.out, Not(testing::AnyOf(HasSubstr("SM_Rock"), HasSubstr("M_Autosave"))));
    }
    EXPECT_THAT(run({"lint", "Game/Content/MI_Cliff.uasset"}), exits_with(0, "clean"));
    EXPECT_THAT(run({"lint", "Game/Content/SM_Rock.uasset"}), exits_with(2, "it holds a StaticMesh"));
}

TEST_F(UnrealCommands, AnAssetThatCannotBeReadIsNamedAndTheRestAreLinted) {
    Recipe(Mistake::noise_ungated).save(path("Content"));
    write_text(path("Content/M_Big.uasset"), "version https://git-lfs.github.com/spec/v1\n");
    const Outcome outcome = run({"lint", "Content"});
    EXPECT_THAT(outcome, exits_with(2, "M_Big.uasset: a Git LFS pointer"));
    EXPECT_THAT(outcome.out, HasSubstr("noise-ungated"));
}

TEST_F(UnrealCommands, DiffNamesAStompedWireAndAChangedValue) {
    EXPECT_THAT(compare(Recipe().landscape, Recipe(Mistake::landscape_normal_tangent).landscape),
                exits_with(1, "wire Normal: MaterialExpressionTransform_0 -> MaterialExpressionNormalize_0"));
    Draft wider = Recipe().instance;
    wider.override_parameter("RVT_FadeRange", 300.0);
    EXPECT_THAT(compare(Recipe().instance, wider),
                exits_with(1, "value RVT_FadeRange (scalar): none -> 300"));
    const Draft texture{"Texture2D", "/Game/T", {{"Source.Id", std::string(32, '1')}}};
    EXPECT_THAT(compare(texture, {"Texture2D", "/Game/T", {{"Source.Id", std::string(32, '2')}}}),
                exits_with(1));
}

TEST_F(UnrealCommands, DiffPassesWhatNoPixelDependsOn) {
    const Draft before = Recipe().cliff;
    Draft after = before;
    for (Draft::Expression& node : after.nodes) node.fields["MaterialExpressionEditorY"] = 64;
    after.add("Comment", {{"Text", "Tidy"}});
    EXPECT_THAT(compare(before, after),
                exits_with(0, std::to_string(before.nodes.size() + 1) + " nodes the same"));

    after.add("Multiply");
    after.nodes[0].fields["Desc"] = "The rock's colour";
    after.nodes[1].name += "0";
    after.fields["Normal"] = after.add("Reroute", {{"Input", before.fields.at("Normal")}});
    EXPECT_THAT(compare(before, after), exits_with(0, "added Multiply"));
    after.fields["bTangentSpaceNormal"] = true;
    EXPECT_THAT(compare(before, after), exits_with(1, "value bTangentSpaceNormal: false -> true"));
}

// Git gives it a lone copy of any asset, and stops at an error.
TEST_F(UnrealCommands, InspectNeedsNoProjectAndTakesAnyClass) {
    write_file(path("x_M_Cliff.uasset"), Recipe().cliff.bytes());
    EXPECT_THAT(run({"inspect", "x_M_Cliff.uasset"}),
                exits_with(0, "MaterialFunction = /Game/MF_HeightFade"));
    write_file(path("a.uasset"), Draft{"StaticMesh", "/Game/SM", {{"Size", 1}}}.bytes());
    write_file(path("b.uasset"), Draft{"StaticMesh", "/Game/SM", {{"Size", 2}}}.bytes());
    EXPECT_THAT(run({"inspect", "a.uasset"}), exits_with(0, "StaticMesh SM"));
    EXPECT_NE(run({"inspect", "a.uasset"}).out, run({"inspect", "b.uasset"}).out);
}

}  // namespace
}  // namespace gt::test
