#include "core/files.hpp"
#include "load/material/material_scene.hpp"
#include "load/shader/starter_scene.hpp"

namespace gt::test {
namespace {

/// Pages are exact, so that no value is rounded to another code by a difference in its last bit.
constexpr std::string_view slope_and_rock = R"(
space = "unreal"
camera = { size = [48, 28], position = [1150, 2400, 1000], look_at = [1480, 1500, 800], fov_horizontal = 45 }
sun.direction = [-0.65, 0.45, 0.6]
fog = { color = [0.5, 0.6, 0.7], start = 500, end = 9000 }
[[volume]]
origin = [0, 0, -100]
size = [3200, 3200, 1600]
tile_count = 4
tile_size = 32
storage = "exact"
[terrain]
heightmap = { generate = "slope", size = 17, features = 1, bumps = 0.06, tilt = [0, -0.5] }
extent = 3200
height_range = [0, 1300]
TERRAIN
[[mesh]]
file = { generate = "rock", size = [5.5, 3.6, 5], detail = 6 }
position = [1450, 1500]
)";

constexpr std::string_view built_in_terrain = R"(technique = "LandscapeLayerBlend"
layer = [{ material = { generate = "sand", size = 16 }, scale = 500 }])";

constexpr std::string_view built_in_mesh = R"(material = { generate = "rock", size = 16 }
occlusion = true
blend = { tint = [0.75, 0.5, 1] })";

constexpr std::string_view graph_terrain = R"([terrain.shader]
file = "Content/M_Landscape.uasset"
[terrain.shader.textures]
"layer Sand" = 1
"Sand Albedo" = { generate = "sand", size = 16 }
"Sand Normal" = { generate = "sand", size = 16, part = "normal" }
"Sand Roughness" = { generate = "sand", size = 16, part = "orm", swizzle = "gggg" })";

constexpr std::string_view graph_mesh = R"([mesh.shader]
file = "Content/MI_Cliff.uasset"
uniforms = { Occlusion = true, RVT_Tint = [0.75, 0.5, 1] }
[mesh.shader.textures]
"Base Color" = { generate = "rock", size = 16 }
Normal = { generate = "rock", size = 16, part = "normal" }
ORM = { generate = "rock", size = 16, part = "orm" })";

class RecipeScene : public testing::Test {
protected:
    Image frame(std::string_view terrain, std::string_view mesh, std::vector<std::string> overrides = {},
                std::vector<std::string> probes = {}) const {
        std::string toml = fmt::format("{}{}", slope_and_rock, mesh);
        toml.replace(toml.find("TERRAIN"), 7, terrain);
        return render(parse_scene(toml, folder / "scene.toml", {std::move(overrides)}).scene,
                      {.probes = std::move(probes)})
            .frame;
    }

    static double greatest_difference(const Image& a, const Image& b) {
        double greatest = 0;
        for (const Channel& channel : a.channels) {
            for (std::size_t i = 0; i < a.pixels(); ++i) {
                const double difference = std::abs(channel.values[i] - b.find(channel.name)->values[i]);
                greatest = difference <= greatest ? greatest : std::isnan(difference) ? 1 : difference;
            }
        }
        return greatest;
    }

    TempFolder folder;
};

/// A graph holds 0.005 and 0.6 as floats, which moves the noise by some 1e-7.
constexpr double float_constants = 1e-5;

TEST_F(RecipeScene, TheGraphsGiveTheBuiltInBlendsFrameAndEachMistakeItsFaults) {
    const Image sound = frame(built_in_terrain, built_in_mesh);
    for (const auto& [mistake, fault] :
         std::map<Mistake, std::string>{{Mistake::none, ""},
                                        {Mistake::landscape_normal_tangent, "'landscape-normal-tangent'"},
                                        {Mistake::mesh_normal_tangent, "'mesh-normal-tangent'"},
                                        {Mistake::output_normal_tangent, "'output-normal-tangent'"},
                                        {Mistake::normal_not_renormalised, "'normal-not-renormalised'"},
                                        {Mistake::noise_ungated, "'noise-ungated'"},
                                        {Mistake::colour_pages_empty, "'colour-pages-empty'"}}) {
        Recipe(mistake).save(folder / "Content");
        const bool unit = mistake != Mistake::normal_not_renormalised;
        const Image graphs =
            frame(graph_terrain, graph_mesh, {fmt::format("mesh.0.shader.unit_normal={}", unit)});
        const Image built_in = frame(built_in_terrain, built_in_mesh, {fmt::format("faults=[{}]", fault)});
        EXPECT_LT(greatest_difference(built_in, graphs), float_constants) << fault;
        EXPECT_EQ(greatest_difference(sound, graphs) > 0.01, mistake != Mistake::none) << fault;
    }
}

TEST_F(RecipeScene, EitherGraphWorksWithTheOtherBuiltIn) {
    Recipe().save(folder / "Content");
    const Image built_in = frame(built_in_terrain, built_in_mesh);
    EXPECT_LT(greatest_difference(built_in, frame(graph_terrain, built_in_mesh)), float_constants);
    EXPECT_LT(greatest_difference(built_in, frame(built_in_terrain, graph_mesh)), float_constants);
}

TEST_F(RecipeScene, PagesHoldTheHeightThatTheGraphWrites) {
    Recipe recipe;
    Draft& m = recipe.landscape;
    const auto output =
        std::ranges::find(m.nodes, "RuntimeVirtualTextureOutput", &Draft::Expression::type) - m.nodes.begin();
    const Out raised = m.add("Add", {{"A", m.nodes[output].fields.at("WorldHeight")}, {"ConstB", 40.0}});
    m.nodes[output].fields["WorldHeight"] = raised;
    recipe.save(folder / "Content");
    EXPECT_LT(greatest_difference(frame(built_in_terrain, built_in_mesh, {"mesh.0.blend.fade_start=45"}),
                                  frame(graph_terrain, graph_mesh)),
              float_constants);
}

TEST_F(RecipeScene, WorldToTangentOnThePagesNormalGivesTheGroundsNormalAtTheBase) {
    Recipe recipe;
    Draft& m = recipe.cliff;
    const Out pages =
        m.add("RuntimeVirtualTextureSample", {{"VirtualTexture", recipe.surface_pages.reference()},
                                              {"MaterialType", "BaseColor_Normal_Roughness"}});
    m.fields["Normal"] = m.add("Transform", {{"Input", pages.at(page_normal)},
                                             {"TransformSourceType", "TRANSFORMSOURCE_World"},
                                             {"TransformType", "TRANSFORM_Tangent"}});
    m.fields["bTangentSpaceNormal"] = true;
    recipe.save(folder / "Content");
    Image all_ground = frame(built_in_terrain, built_in_mesh, {"mesh.0.blend.fade_start=1e4"});
    std::erase_if(all_ground.channels,
                  [](const Channel& channel) { return !channel.name.starts_with("normal"); });
    ASSERT_EQ(all_ground.channels.size(), 3);
    EXPECT_LT(greatest_difference(all_ground, frame(built_in_terrain, graph_mesh)), float_constants);
}

TEST_F(RecipeScene, InitPutsAReaderOnTheProjectsLandscapeAndAWriterAlone) {
    Recipe().save(folder / "Content");
    const auto start = [&](const std::string& name) {
        const std::string toml = starter_scene({.file = folder / "Content" / name}, folder / "first");
        std::filesystem::create_directories(folder / "first");
        return parse_scene(toml, folder / "first/scene.toml", {{"camera.size=[32,18]"}});
    };
    const LoadedScene reader = start("MI_Cliff.uasset");
    ASSERT_EQ(reader.scene.terrain.shader.size(), 2);
    EXPECT_THAT(reader.scene.terrain.shader[0].pixel->sources[0].name,
                testing::EndsWith("M_Landscape.uasset"));
    const Plane fade = render(reader.scene).frame.find("fade")->values;
    EXPECT_GT(std::ranges::count_if(fade, [](float share) { return share > 0.5; }), 5);

    EXPECT_EQ(load_scene(folder / "Content/MI_Cliff.uasset").materials.size(), 2);

    const LoadedScene writer = start("M_Landscape.uasset");
    EXPECT_TRUE(writer.scene.meshes.empty());
    EXPECT_GT(render(writer.scene).frame.find("albedo.R")->values.back(), 0.05);

    std::filesystem::remove(folder / "Content/M_Landscape.uasset");
    EXPECT_TRUE(start("MI_Cliff.uasset").scene.terrain.shader.empty());
    EXPECT_THAT([&] { start("RVT_Height.uasset"); }, refuses("a material or a material instance is needed"));
}

TEST_F(RecipeScene, TheLevelOfAPageIsThatWhichTheMeshReads) {
    Recipe recipe;
    Draft& m = recipe.landscape;
    const Out level = m.add("ViewProperty", {{"Property", "MEVP_RuntimeVirtualTextureOutputLevel"}});
    const Out eighths = m.add("Divide", {{"A", level}, {"ConstB", 8.0}});
    std::ranges::find(m.nodes, "RuntimeVirtualTextureOutput", &Draft::Expression::type)->fields["Roughness"] =
        eighths;
    recipe.save(folder / "Content");
    const Image drawn =
        frame(graph_terrain, built_in_mesh, {"volume.0.tile_count=16"}, {"page_lod", "ground_roughness"});
    std::set<double> levels;
    for (std::size_t i = 0; i < drawn.pixels(); ++i) {
        const double wanted = std::clamp(std::floor(drawn.find("page_lod.0")->values[i] + 0.5), 0.0, 4.0);
        EXPECT_NEAR(8 * drawn.find("ground_roughness.0")->values[i], wanted, 1e-5);
        levels.insert(wanted);
    }
    EXPECT_GT(levels.size(), 2);
}

using OwnPages = MaterialScene;

TEST_F(OwnPages, ALandscapeReadsBackWhatItWrites) {
    const Draft asset{"RuntimeVirtualTexture", "/Game/RVT_Own"};
    asset.save(folder / "Content");
    const Out colour = m.add("RuntimeVirtualTextureReplace",
                             {{"Default", number(0.25)}, {"VirtualTextureOutput", number(0.75)}});
    m.add("RuntimeVirtualTextureOutput", {{"BaseColor", colour}});
    const Out pages = m.add("RuntimeVirtualTextureSample", {{"VirtualTexture", asset.reference()},
                                                            {"MaterialType", "BaseColor_Normal_Specular"}});
    m.fields = {{"BaseColor", pages}, {"Roughness", colour}};
    const Scene scene = load().scene;
    EXPECT_THAT(bounds(scene, "albedo.R"), is_range(0.75, 0.75));
    EXPECT_EQ(drawn(scene, "roughness"), 0.25);

    m[pages]["MaterialType"] = "BaseColor";
    const LoadedScene mismatched = load();
    EXPECT_THAT(bounds(mismatched.scene, "albedo.R"), is_range(0, 1));
    EXPECT_THAT(mismatched.notes, has_note("its content type is not that of RVT_Own"));
}

}  // namespace
}  // namespace gt::test
