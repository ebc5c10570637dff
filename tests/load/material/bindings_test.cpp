#include "core/files.hpp"
#include "load/material/material_scene.hpp"

namespace gt::test {
namespace {

class MaterialBindings : public MaterialScene {
protected:
    Out sample(const Fields& settings, Fields node, const std::string& type = "TextureSample") {
        const Draft texture{"Texture2D", "/Game/T_Test", settings};
        texture.save(folder / "Content");
        node["Texture"] = texture.reference();
        return m.add(type, std::move(node));
    }

    static const TextureBinding& bound(const LoadedScene& loaded, const std::string& name) {
        return loaded.scene.terrain.shader.back().bindings.textures.at(name);
    }

    const std::string grass = "{ generate = \"grass\", size = 8 }";
};

TEST_F(MaterialBindings, UniformsOverrideParametersAndSwitchesByTheirUnrealNames) {
    const Out tint = m.add("VectorParameter", {{"ParameterName", "Tint (linear)"},
                                               {"DefaultValue", unreal::Vector{1, 1, 1, 0.75}}});
    m.fields = {{"BaseColor", tint.take("rgb")},
                {"Roughness", m.add("StaticSwitchParameter", {{"ParameterName", "Is Wet"},
                                                              {"A", m.scalar("Wet.Roughness", 0.125)},
                                                              {"B", tint.at(4).take("a")}})}};
    const Scene tinted = load("uniforms = { 'tint (linear)' = [0.5, 0.25, 0], 'Wet.Roughness' = 1 }").scene;
    EXPECT_EQ(drawn(tinted, "albedo.G"), 0.25);
    EXPECT_EQ(drawn(tinted, "roughness"), 0.75);
    EXPECT_EQ(drawn(load("", {.overrides = {"terrain.shader.uniforms.Is Wet=true"}}).scene, "roughness"),
              0.125);
    EXPECT_THAT([&] { load("uniforms.IsWet = true"); },
                refuses("names no parameter of M_Test; did you mean Is Wet?"));
    EXPECT_THAT([&] { load("uniforms.'Wet.Roughness' = [1, 2]"); }, refuses("Wet.Roughness"));
    EXPECT_THAT([&] { load("entry = \"main\""); }, refuses("entry"));
    EXPECT_THAT([&] { load("", {.overrides = {"space=faf"}}); }, refuses("set space = \"unreal\""));
}

TEST_F(MaterialBindings, ACollectionGivesItsEntrysDefault) {
    const std::string id(32, 'A');
    const Draft collection{"MaterialParameterCollection",
                           "/Game/MPC_Weather",
                           {{"ScalarParameters[0].ParameterName", "Rain"},
                            {"ScalarParameters[0].Id", id},
                            {"ScalarParameters[0].DefaultValue", 0.25}}};
    collection.save(folder / "Content");
    m.fields["Roughness"] =
        m.add("CollectionParameter", {{"Collection", collection.reference()}, {"ParameterId", id}});
    EXPECT_EQ(drawn(load().scene, "roughness"), 0.25);
    EXPECT_EQ(drawn(load("uniforms.Rain = 1").scene, "roughness"), 1);
}

TEST_F(MaterialBindings, ATextureTakesItsSettingsFromItsAssetUnlessTheSceneGivesThem) {
    m.fields["BaseColor"] = sample({{"SRGB", false}, {"AddressX", "TA_Clamp"}, {"AddressY", "TA_Mirror"}},
                                   {{"ParameterName", "Albedo Map"}}, "TextureSampleParameter2D");
    for (const std::string name : {"'albedo map'", "T_Test"}) {
        const LoadedScene loaded = load(fmt::format("textures.{} = {}", name, grass));
        EXPECT_FALSE(bound(loaded, "Albedo Map").slices[0]->srgb);
        EXPECT_EQ(bound(loaded, "Albedo Map").sampler.address[0], Address::clamp);
        EXPECT_EQ(bound(loaded, "Albedo Map").sampler.address[1], Address::mirror);
        EXPECT_THAT(loaded.files, testing::Contains(folder / "Content/T_Test.uasset"));
    }
    const LoadedScene own =
        load("textures.T_Test = { generate = 'grass', size = 8, srgb = true, address = 'wrap' }");
    EXPECT_TRUE(bound(own, "Albedo Map").slices[0]->srgb);
    EXPECT_EQ(bound(own, "Albedo Map").sampler.address[0], Address::wrap);
}

TEST_F(MaterialBindings, ANormalMapIsDecodedAndFlippedAsItsAssetSays) {
    m.fields["Normal"] =
        sample({{"SRGB", false}, {"bFlipGreenChannel", true}}, {{"SamplerType", "SAMPLERTYPE_Normal"}});
    const Scene scene = load("textures.T_Test = [0.5, 0.8, 0]").scene;
    EXPECT_NEAR(drawn(scene, "normal.Y"), -0.6, 1e-6);
    EXPECT_NEAR(drawn(scene, "normal.Z"), 0.8, 1e-6);
}

TEST_F(MaterialBindings, AnUnboundTextureIsListedAsTomlOrReadsZero) {
    m.fields["BaseColor"] = m.add("OneMinus", {{"Input", sample({}, {}).take("rgb")}});
    EXPECT_THAT([&] { load(); }, refuses("[terrain.shader.textures]\nT_Test = { generate"));
    EXPECT_THAT([&] { load("textures.T_Tset = 1"); }, refuses("did you mean T_Test?"));
    EXPECT_EQ(drawn(load("unbound = \"zero\"").scene, "albedo.R"), 1);
}

TEST_F(MaterialBindings, AnotherVersionFromOutsideTheProjectFindsItsFunctions) {
    Draft f{"MaterialFunction", "/Game/Functions/MF_Quarter"};
    f.output("Result", f.add("Constant", {{"R", 0.25}}));
    f.save(folder / "Content");
    Draft old = m;
    old.fields["Roughness"] = old.call(f, {});
    m.fields["Roughness"] = m.scalar("Only New", 1);
    const TempFolder elsewhere;
    const LoadOptions swap{.swap = ShaderSwap{old.save(elsewhere.path())}};
    EXPECT_EQ(drawn(load("uniforms.'Only New' = 0.5", swap).scene, "roughness"), 0.25);
}

}  // namespace
}  // namespace gt::test
