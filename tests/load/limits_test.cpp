#include "load/generate/generate_model.hpp"
#include "load/small_scene.hpp"

namespace gt::test {
namespace {

using SceneLimits = SmallScene;

// Each scene here also holds a mistake that is met only once the work starts, so the limit must come first.

TEST_F(SceneLimits, GeneratedTexelsAreCountedBeforeAnyIsMade) {
    std::string distinct = flat_terrain + "albedo = 'missing.png'\n";
    std::string equal = distinct;
    for (int seed = 0; seed < 17; ++seed) {
        const std::string mesh =
            "[[mesh]]\nfile = 'a.obj'\nmaterial = { generate = 'sand', size = 2048, seed = ";
        distinct += mesh + std::to_string(seed) + " }\n";
        equal += mesh + "1 }\n";
    }
    EXPECT_THAT(refusal(distinct), testing::HasSubstr("mesh.16.material takes the scene past 67108864"));
    EXPECT_THAT(refusal(equal), testing::HasSubstr("missing.png"));
}

TEST_F(SceneLimits, GeneratedTrianglesAreCountedBeforeAnyIsMade) {
    std::string toml = flat_terrain + "[[mesh]]\nfile = 'missing.obj'\n";
    for (int seed = 0; seed < 26; ++seed) {
        toml += "[[mesh]]\nfile = { generate = 'rock', detail = 256, seed = " + std::to_string(seed) + " }\n";
    }
    EXPECT_THAT(refusal(toml), testing::HasSubstr("more than 20000000 triangles"));
}

TEST_F(SceneLimits, AHeightmapsSizeIsCheckedBeforeItsSamplesAreRead) {
    Bytes dds = encode_dds(encode_texels(TexelFormat::rgba8, 8194, 1, std::vector<Texel>(8194)));
    dds.resize(200);
    write_file(folder / "wide.dds", dds);
    EXPECT_THAT(refusal(flat_terrain, {"terrain.heightmap=wide.dds", "terrain.height_range=[0,1]"}),
                testing::HasSubstr("8194 x 1; each side must be 1 to 8193"));
}

TEST(GeneratedTriangles, AreAsManyAsTheShapeHas) {
    const std::string file = "shape.toml";
    for (const std::string shape : {"rock", "cliff", "overhang", "box", "sphere", "cylinder", "plane"}) {
        const DocumentNode document = parse_document("detail = 3\ngenerate = '" + shape + "'", file);
        const Setting generator(document, file);
        EXPECT_EQ(generated_triangles(generator),
                  generate_model(generator).parts[0].geometry.triangles.size());
    }
}

}  // namespace
}  // namespace gt::test
