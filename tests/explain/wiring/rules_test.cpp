#include <gmock/gmock.h>

#include <algorithm>

#include "explain/wiring/linter.hpp"
#include "support/folders.hpp"
#include "unreal/writer/recipe.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Fields to_tangent{{"TransformSourceType", "TRANSFORMSOURCE_World"},
                        {"TransformType", "TRANSFORM_Tangent"}};

/// The recipe's project, to change or add to.
class Wiring : public testing::Test {
protected:
    /// Each finding as "ASSET RULE NODE", in the order of the files.
    std::vector<std::string> lint(const std::vector<Draft>& others = {}, const std::string& writer = {}) {
        const TempFolder folder;
        recipe.save(folder / "Content");
        for (const Draft& draft : others) draft.save(folder / "Content");
        unreal::Project project;
        wiring::Linter linter(project,
                              writer.empty() ? std::filesystem::path() : folder / "Content" / writer);
        std::vector<std::string> found;
        for (const auto& file : unreal::asset_files(folder.path())) {
            const unreal::Asset& asset = project.open(file);
            if (!asset.class_name.starts_with("Material")) continue;
            for (const wiring::Finding& finding : (verdicts[asset.name] = linter.lint(asset)).findings)
                found.push_back(asset.name + " " + finding.rule + " " + finding.nodes[0].name.substr(18));
        }
        return found;
    }

    static Fields& node(Draft& draft, const std::string& name) {
        return std::ranges::find(draft.nodes, "MaterialExpression" + name, &Draft::Expression::name)->fields;
    }

    Fields& output() { return node(recipe.landscape, "RuntimeVirtualTextureOutput_0"); }

    Out pages(Draft& m, Page page) {
        const Draft& from = page == page_height ? recipe.height_pages : recipe.surface_pages;
        return m
            .add("RuntimeVirtualTextureSample",
                 {{"VirtualTexture", from.reference()}, {"MaterialType", from.fields.at("MaterialType")}})
            .at(page);
    }

    static Out normal_map(Draft& m) {
        return m.add("TextureSample", {{"SamplerType", "SAMPLERTYPE_Normal"}}).take("rgb");
    }

    static Out transform(Draft& m, const Out& input, Fields spaces = {}) {
        spaces["Input"] = input;
        return m.add("Transform", spaces);
    }

    static Out mix(Draft& m, const Out& a, const Out& b) {
        return m.add("LinearInterpolate", {{"A", a}, {"B", b}, {"Alpha", m.scalar("Share", 0.5)}});
    }

    Recipe recipe;
    Draft rock{"Material", "/Game/M_Rock"};
    std::map<std::string, wiring::Verdict> verdicts;
};

TEST_F(Wiring, EachMistakeOfTheRecipeHasItsFinding) {
    const auto made = [&](Mistake mistake) {
        recipe = Recipe(mistake);
        return lint();
    };
    EXPECT_THAT(made(Mistake::none), IsEmpty());
    EXPECT_THAT(made(Mistake::landscape_normal_tangent),
                ElementsAre("M_Landscape page-normal-tangent RuntimeVirtualTextureOutput_0"));
    EXPECT_THAT(made(Mistake::mesh_normal_tangent),
                ElementsAre("MI_Cliff normal-spaces-mixed LinearInterpolate_2",
                            "M_Cliff normal-spaces-mixed Normalize_0"));
    EXPECT_EQ(verdicts["MI_Cliff"].findings.at(0).fix,
              "put a TransformVector (Tangent to World) on the wire into its pin A");
    EXPECT_THAT(made(Mistake::output_normal_tangent), ElementsAre("MI_Cliff normal-spaces-mixed Normalize_1",
                                                                  "M_Cliff normal-spaces-mixed Normalize_0"));
    EXPECT_THAT(made(Mistake::normal_not_renormalised),
                ElementsAre("MI_Cliff normal-not-normalised LinearInterpolate_2"));
    EXPECT_THAT(made(Mistake::noise_ungated), ElementsAre("MI_Cliff noise-ungated Add_0"));
    EXPECT_THAT(made(Mistake::colour_pages_empty),
                ElementsAre("M_Landscape wire-overridden Constant3Vector_0"));
}

TEST_F(Wiring, WorldToTangentIsCleanBeforeTheMixOrAfterItWithNoNormalize) {
    rock.fields["Normal"] =
        mix(rock, transform(rock, pages(rock, page_normal), to_tangent), normal_map(rock));
    EXPECT_THAT(lint({rock}), IsEmpty());
    rock.fields["Normal"] =
        transform(rock, mix(rock, pages(rock, page_normal), transform(rock, normal_map(rock))), to_tangent);
    EXPECT_THAT(lint({rock}), IsEmpty());
}

TEST_F(Wiring, AnInstanceIsJudgedWithItsOwnSwitchesAndToldWhichToThrow) {
    Draft blend{"MaterialFunction", "/Game/MF_Blend"};
    const Out ground = pages(blend, page_normal);
    const Out either = blend.add(
        "StaticSwitchParameter",
        {{"ParameterName", "Accurate"}, {"A", transform(blend, ground, to_tangent)}, {"B", ground}});
    blend.output("Result", mix(blend, either, blend.input("Own")));
    rock.fields["Normal"] = rock.call(blend, {{"Own", normal_map(rock)}});
    Draft mended = instance_of(rock, "/Game/MI_Mended");
    mended.override_parameter("Accurate", true);
    EXPECT_THAT(lint({blend, rock, mended}), ElementsAre("M_Rock normal-spaces-mixed LinearInterpolate_0"));
    const wiring::Finding& finding = verdicts["M_Rock"].findings.at(0);
    EXPECT_EQ(finding.place(), "\"Lerp\" (MaterialExpressionLinearInterpolate_0) in MF_Blend");
    EXPECT_THAT(finding.fix, HasSubstr("switch on \"Accurate\""));
}

TEST_F(Wiring, SpacesGoThroughAttributesAndThroughANormalMapsStrength) {
    const Out map = normal_map(rock);
    const Out stronger = rock.add(
        "AppendVector",
        {{"A", rock.add("Multiply", {{"A", map.take("rg")}, {"ConstB", 2.0}})}, {"B", map.take("b")}});
    rock.fields["bUseMaterialAttributes"] = true;
    rock.fields["MaterialAttributes"] = rock.add(
        "BlendMaterialAttributes", {{"A", rock.add("MakeMaterialAttributes", {{"Normal", stronger}})},
                                    {"B", rock.set_attributes({}, {{"Normal", pages(rock, page_normal)}})},
                                    {"Alpha", rock.scalar("Share", 0)}});
    EXPECT_THAT(lint({rock}), ElementsAre("M_Rock normal-spaces-mixed BlendMaterialAttributes_0"));
}

TEST_F(Wiring, ATransformOfTheWrongSpaceIsToBeRemoved) {
    rock.fields = {{"bTangentSpaceNormal", false}, {"Normal", transform(rock, pages(rock, page_normal))}};
    EXPECT_THAT(lint({rock}), ElementsAre("M_Rock normal-spaces-mixed Transform_0"));
    EXPECT_EQ(verdicts["M_Rock"].findings.at(0).fix, "remove it");
}

TEST_F(Wiring, UnknownFunctionsMasksGrassAndWaterAreClean) {
    const Out unknown = rock.call("/Engine/Functions/Anything", {{"In", pages(rock, page_normal)}});
    const Out slope = rock.add("ComponentMask", {{"Input", rock.add("VertexNormalWS")}, {"B", true}});
    rock.fields["Normal"] = mix(rock, unknown, rock.add("Multiply", {{"A", normal_map(rock)}, {"B", slope}}));
    Draft grass{"Material", "/Game/M_Grass", {{"bTangentSpaceNormal", false}}};
    grass.fields["Normal"] = pages(grass, page_normal);
    Draft water{"Material", "/Game/M_Water", {{"bTangentSpaceNormal", false}}};
    water.fields["Normal"] = normal_map(water);
    EXPECT_THAT(lint({rock, grass, water}), IsEmpty());
}

TEST_F(Wiring, TangentPagesAreTheWritersFaultAndOnlyIfAnotherReadsThem) {
    recipe = Recipe(Mistake::landscape_normal_tangent);
    recipe.instance = instance_of(recipe.cliff, recipe.instance.path);
    recipe.landscape.fields["Normal"] = pages(recipe.landscape, page_normal);
    EXPECT_THAT(lint(), IsEmpty());
    rock.fields["Normal"] = mix(rock, pages(rock, page_normal), normal_map(rock));
    EXPECT_THAT(lint({rock}), ElementsAre("M_Landscape page-normal-tangent RuntimeVirtualTextureOutput_0"));
    EXPECT_THAT(verdicts["M_Landscape"].findings.at(0).fix,
                HasSubstr("(World to Tangent) on the sample's Normal in M_Rock"));
}

TEST_F(Wiring, WritersThatDisagreeAreAskedAbout) {
    Draft other = Recipe(Mistake::landscape_normal_tangent).landscape;
    other.path = "/Game/M_Other";
    rock.fields["Normal"] = mix(rock, pages(rock, page_normal), normal_map(rock));
    EXPECT_THAT(lint({rock, other}), ElementsAre(HasSubstr("M_Other page-normal-tangent")));
    EXPECT_THAT(verdicts["M_Rock"].notes, ElementsAre(HasSubstr("--writer")));
    EXPECT_THAT(lint({rock, other}, "M_Landscape.uasset"),
                ElementsAre(HasSubstr("M_Rock normal-spaces-mixed")));
    other.path = "/Game/Pack/M_Other";
    other.fields["BaseColor"] = other.add(
        "RuntimeVirtualTextureSample",
        {{"VirtualTexture", reference_to("/Game/Pack/RVT")}, {"MaterialType", "BaseColor_Normal_Roughness"}});
    const Draft its_pages{"RuntimeVirtualTexture", "/Game/Pack/RVT", recipe.surface_pages.fields};
    EXPECT_THAT(lint({rock, other, its_pages}), ElementsAre(HasSubstr("M_Rock normal-spaces-mixed")));
}

TEST_F(Wiring, HeightMustComeFromZ) {
    Draft& m = recipe.landscape;
    const auto with_height = [&](const Out& height) {
        output()["WorldHeight"] = height;
        return lint();
    };
    const Out position = m.add("WorldPosition");
    EXPECT_THAT(with_height(m.add("Add", {{"A", position.at(2).take("b")}, {"B", m.scalar("Offset", 5)}})),
                IsEmpty());
    EXPECT_THAT(with_height(m.call("/Engine/BreakOutFloat3Components", {{"Float3", position}})), IsEmpty());
    EXPECT_THAT(with_height(position), ElementsAre("M_Landscape height-not-z WorldPosition_1"));
    EXPECT_THAT(with_height(m.add("VertexNormalWS").take("b")),
                ElementsAre("M_Landscape height-not-z VertexNormalWS_0"));
    EXPECT_THAT(with_height({}), ElementsAre("M_Landscape output-unwired RuntimeVirtualTextureOutput_0"));
}

TEST_F(Wiring, DefaultsInPlaceOfTheSurfaceAreFoundAndAConstantSpecularIsNot) {
    const Out half = recipe.landscape.add("Constant", {{"R", 0.5}});
    output()["Specular"] = half;
    EXPECT_THAT(lint(), IsEmpty());
    const Out nothing = recipe.landscape.get_attributes({}, {"BaseColor"}).at(1);
    output()["BaseColor"] = nothing;
    EXPECT_THAT(lint(), ElementsAre("M_Landscape wire-overridden GetMaterialAttributes_0"));
}

TEST_F(Wiring, SamplesMustFitTheirVirtualTextures) {
    rock.fields["BaseColor"] = pages(rock, page_height).at(page_colour);
    EXPECT_THAT(lint({rock}), ElementsAre("M_Rock output-not-stored RuntimeVirtualTextureSample_0"));
    rock.fields["Roughness"] = pages(rock, page_colour).at(page_height);
    EXPECT_THAT(lint({rock}), ElementsAre("M_Rock virtual-textures-swapped RuntimeVirtualTextureSample_1"));
}

TEST_F(Wiring, AMasterMayLeaveItsVirtualTextureToInstances) {
    rock.fields["BaseColor"] =
        rock.add("RuntimeVirtualTextureSampleParameter", {{"ParameterName", "Ground"}});
    EXPECT_THAT(lint({rock}), ElementsAre(HasSubstr("M_Rock sample-without-asset")));
    Draft instance = instance_of(rock, "/Game/MI_Rock");
    instance.override_parameter("Ground", recipe.surface_pages.reference(), "RuntimeVirtualTexture");
    EXPECT_THAT(lint({rock, instance}), ElementsAre(HasSubstr("MI_Rock content-mismatch")));
}

TEST_F(Wiring, AFadeDividedByZeroIsFoundInTheInstanceThatHasIt) {
    Draft hard = instance_of(recipe.instance, "/Game/MI_Hard");
    hard.override_parameter("RVT_FadeRange", 0.0);
    EXPECT_THAT(lint({hard}), ElementsAre("MI_Hard fade-divided-by-zero Divide_0"));
}

TEST_F(Wiring, AMissingFunctionIsAnErrorOnlyWhereItIsUsed) {
    recipe.fade.path = "/Game/Moved/MF_HeightFade";
    lint();
    EXPECT_THAT(verdicts["MI_Cliff"].errors, ElementsAre(HasSubstr("/Game/MF_HeightFade is missing")));
    EXPECT_THAT(verdicts["M_Cliff"].errors, IsEmpty());
}

}  // namespace
}  // namespace gt::test
