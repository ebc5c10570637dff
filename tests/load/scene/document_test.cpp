#include "core/files.hpp"
#include "load/small_scene.hpp"

namespace gt::test {
namespace {

using SceneText = SmallScene;
using testing::AllOf;
using testing::HasSubstr;

TEST_F(SceneText, UnknownKeyGivesItsLineAndTheNearestKey) {
    EXPECT_THAT(
        refusal(flat_terrain + "scale = 2\nroughnes = 1\n"),
        HasSubstr("small.toml:8: terrain.layer.0.roughnes is an unknown key; did you mean roughness?"));
}

TEST_F(SceneText, BadValueGivesItsLineAndWhatIsAccepted) {
    EXPECT_THAT(
        refusal(flat_terrain + "[[mesh]]\nfile = { generate = 'box' }\n[mesh.blend]\nfade_range = 0\n"),
        HasSubstr("small.toml:10: mesh.0.blend.fade_range is 0; it must be positive"));
    EXPECT_THAT(refusal(flat_terrain + "scale = \n"), HasSubstr("small.toml:7: "));
}

TEST_F(SceneText, MissingTerrainKeysAreNamed) {
    EXPECT_THAT(refusal(""), HasSubstr("terrain is missing"));
    EXPECT_THAT(refusal("[terrain]\n"), HasSubstr("terrain.technique is missing"));
    EXPECT_THAT(refusal(flat_terrain, {"terrain.layer=[]"}), HasSubstr("at least one [[terrain.layer]]"));
    EXPECT_THAT(refusal(flat_terrain, {"terrain.heightmap={generate='hills'}"}),
                HasSubstr("terrain.height_range is missing"));
}

TEST_F(SceneText, DegenerateValuesAreRefusedByKey) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"format=2", "format is 2"},
        {"terrain.technique=Terain400T", "Did you mean Terrain400T?"},
        {"terrain.transition=nan", "terrain.transition is nan"},
        {"terrain.transition=-1", "terrain.transition is -1"},
        {"terrain.transition=0,5", "it must be a number"},
        {"terrain.extent=[0,1]", "terrain.extent.0 is 0; it must be positive"},
        {"terrain.height_range=[5,1]", "the lower first"},
        {"terrain.layer.0.scale=inf", "scale is inf"},
        {"terrain.layer.0.albedo=[1,1]", "[r, g, b]"},
        {"terrain.layer=[{},{},{},{},{},{},{},{},{}]", "at most 8 layers"},
        {"terrain.layer.0.albedo={generate='rock',size=99999}", "size is 99999"},
        {"terrain.water={elevation=1,abyss=2}", "below the elevation"},
        {"camera.size=[0,5]", "camera.size.0 is 0"},
        {"camera.size=[1.5,5]", "a whole number"},
        {"camera.size=[16384,16384]", "at most 67108864 pixels"},
        {"camera.fov_horizontal=180", "camera.fov_horizontal is 180"},
        {"camera={position=[1,2,3],look_at=[1,2,3]}", "apart from the point"},
        {"camera={look_at=[1,2,3],rotation={}}", "keep one of them"},
        {"camera.rotation=[1,2,3]", "pitch, yaw, roll"},
        {"sun.direction=[0,0,0]", "not zero"},
        {"fog={start=5,end=5}", "above fog.start"},
        {"volume.0.tile_count=48", "a power of two"},
        {"volume.0.border=3", "even"},
        {"volume.0.size=[1,0,1]", "volume.0.size.1 is 0"},
        {"volume=[{},{},{},{},{},{},{},{},{}]", "at most 8 volumes"},
        {"mesh.0={file={generate='box'},scale=0}", "a negative scale mirrors"},
        {"mesh.0.file=absent.glb", "there is no file"},
        {"faults=['lod_bais']", "Did you mean lod-bias?"}};
    for (const auto& [assignment, message] : cases) {
        EXPECT_THAT(refusal(flat_terrain, {assignment}), AllOf(HasSubstr("(--set)"), HasSubstr(message)));
    }
}

TEST_F(SceneText, DeepNestingIsRefusedBeforeItOverflowsTheStack) {
    std::string dotted = "a";
    for (int i = 0; i < 200'000; ++i) dotted += ".\"#\"";
    EXPECT_THAT(refusal("x = '''\n''''\n[" + dotted + "]\n"),
                HasSubstr("small.toml:3: a key has more than 32"));
    EXPECT_THAT(refusal("a = " + std::string(40, '[') + std::string(40, ']')),
                HasSubstr("more than 32 deep"));
    EXPECT_THAT(refusal("a = " + std::string(100'000, '[')), HasSubstr("small.toml:1: "));
    EXPECT_EQ(refusal("# " + std::string(100, '.') + "\n" + flat_terrain), "accepted");
}

TEST_F(SceneText, OverridesReachIntoListsAndTakeBareWords) {
    const Scene scene =
        parse(flat_terrain + "[[mesh]]\nfile = { generate = 'box' }\n",
              {"camera.size=[1920, 1080]", "camera.size.1=7", "terrain.technique = terrain402t",
               "mesh.0.blend.fade_range=100", "terrain.layer[1].scale=3"})
            .scene;
    EXPECT_EQ(scene.camera.width, 1920);
    EXPECT_EQ(scene.camera.height, 7);
    EXPECT_EQ(scene.terrain.technique.name, "Terrain402T");
    EXPECT_EQ(scene.meshes.at(0).blend.fade_range, 100);
    EXPECT_EQ(scene.terrain.layers.at(1).scale, 3);
}

TEST_F(SceneText, MalformedOverridesSayHowToWriteThem) {
    EXPECT_THAT(refusal(flat_terrain, {"camera.size"}), HasSubstr("expected KEY=VALUE"));
    EXPECT_THAT(refusal(flat_terrain, {"camera.size=[1,"}), HasSubstr("--set camera.size=[1,: "));
    EXPECT_THAT(refusal(flat_terrain, {"terrain.layer.scale=1"}), HasSubstr("as in layer.0.scale"));
    EXPECT_THAT(refusal(flat_terrain, {"mesh.4000000000.scale=1"}), HasSubstr("there is no mesh.4000000000"));
    EXPECT_THAT(refusal(flat_terrain, {"terrain.technique.x=1"}), HasSubstr("is a single value"));
    EXPECT_THAT(refusal(flat_terrain, {"camra.size=[1,1]"}), HasSubstr("did you mean camera?"));
}

TEST_F(SceneText, AsSavedOnWindowsReadsTheSame) {
    write_texture("Mes données/Rock 1.dds", 1, {{1, 0.2, 0, 1}});
    write_text(
        folder / "saved.toml",
        "\xEF\xBB\xBFSpace = 'FAF'\r\n[Sun]\r\nColour = [1, 0, 0]\r\n[Terrain]\r\ntechnique = "
        "'TERRAIN401t'\r\n"
        "heightmap = 0\r\nextent = 8\r\n[[Terrain.layer]]\r\nalbedo = '.\\mes données\\rock 1.DDS'\r\n");
    const LoadedScene loaded = load_scene(folder / "saved.toml");
    EXPECT_EQ(loaded.scene.name, "saved");
    EXPECT_EQ(loaded.scene.terrain.technique.name, "Terrain401T");
    EXPECT_TRUE(close_to(loaded.scene.light.colour, {1, 0, 0}));
    EXPECT_EQ(loaded.scene.terrain.layers[0].albedo->low, (Texel{1, 0.2, 0, 1}));
    EXPECT_EQ(loaded.files.size(), 2U);
}

TEST_F(SceneText, AmbiguousSpellingsNameTheCause) {
    EXPECT_THAT(refusal(flat_terrain + "albedo = \"maps\\sand.png\"\n"), HasSubstr("single quotes"));
    EXPECT_THAT(refusal(flat_terrain + "albedo = \"maps\\rock.png\"\n"), HasSubstr("single quotes"));
    EXPECT_THAT(refusal(flat_terrain + "scale = 1\nScale = 2\n"), HasSubstr("given twice"));
    EXPECT_THAT(refusal(std::string("\xFF\xFE[\0", 4)), HasSubstr("UTF-16"));
}

TEST_F(SceneText, TheManualsExampleLoads) {
    const std::string page = read_text(source_folder() / "docs/reference/scenes.md");
    const std::size_t start = page.find("```toml") + 7;
    const Scene scene = parse(page.substr(start, page.find("```", start) - start)).scene;
    EXPECT_EQ(scene.meshes.at(0).blend.fade_range, 150);
}

}  // namespace
}  // namespace gt::test
