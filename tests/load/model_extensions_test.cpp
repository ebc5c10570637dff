#include <assimp/scene.h>

#include <fmt/core.h>
#include <algorithm>
#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include <regex>

#include "core/files.hpp"
#include "load/small_scene.hpp"
#include "render/render.hpp"

// fixtures/cases/curved-*.glb are curved.gltf through gltfpack 0.18, with no option and with -cc.
namespace gt::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::filesystem::path model_case(const std::string& name) {
    return source_folder() / "tests/fixtures/cases" / name;
}

/// Over the pixels that show the mesh in both frames; they must be many.
double mesh_difference(const Scene& a, const Scene& b, const std::string& channel = "albedo.R") {
    const Image first = render(a).frame;
    const Image second = render(b).frame;
    double largest = 0;
    int pixels = 0;
    for (std::size_t i = 0; i < first.pixels(); ++i) {
        if (first.find("object")->values[i] != 2 || second.find("object")->values[i] != 2) continue;
        ++pixels;
        largest = max(largest, std::fabs(first.find(channel)->values[i] - second.find(channel)->values[i]));
    }
    EXPECT_GT(pixels, 2000);
    return largest;
}

class ModelCases : public SmallScene {
protected:
    static Scene stored(const std::string& name) { return load_scene(model_case(name + ".toml")).scene; }

    static LoadedScene showing(const std::filesystem::path& model, std::vector<std::string> keys = {}) {
        keys.push_back("mesh.0.file='" + to_utf8(model) + "'");
        return load_scene(model_case("plain.toml"), {.overrides = keys});
    }

    /// A case's model with some values set, each by its JSON pointer.
    LoadedScene edited(const std::string& name, const std::string& edits) const {
        auto root = nlohmann::json::parse(read_text(model_case(name + ".gltf")));
        const auto values = nlohmann::json::parse(edits);
        for (const auto& [path, value] : values.items()) root[nlohmann::json::json_pointer(path)] = value;
        write_text(folder / "edited.gltf", root.dump());
        return showing(folder / "edited.gltf");
    }

    /// A triangle, in a file that has these global settings.
    LoadedScene fbx_with(const std::map<std::string, std::string>& settings) const {
        write_text(folder / "one.obj", "v 0 0 0\nv 2 0 0\nv 0 1 4\nf 1 2 3\n");
        Assimp::Importer importer;
        Assimp::Exporter().Export(importer.ReadFile(to_utf8(folder / "one.obj"), 0), "fbxa",
                                  to_utf8(folder / "one.fbx"));
        std::string text = read_text(folder / "one.fbx");
        for (const auto& [key, value] : settings)
            text = std::regex_replace(text, std::regex(fmt::format("(P: \"{}\".*, )[-0-9.]+", key)),
                                      fmt::format("$01{}", value));
        write_text(folder / "one.fbx", text);
        return showing(folder / "one.fbx", {"mesh.0.position=[0,0,0]"});
    }
};

TEST_F(ModelCases, QuantisedAttributesGiveThePlainFrame) {
    EXPECT_EQ(mesh_difference(stored("quantised"), stored("plain")), 0);
    EXPECT_THAT(load_scene(model_case("quantised.toml")).notes, testing::IsEmpty());
}

TEST_F(ModelCases, GltfpacksOutputHasTheSameVerticesToItsPrecision) {
    const Scene whole = showing(model_case("curved.gltf")).scene;
    for (const std::string name : {"curved-quantised.glb", "curved-meshopt.glb"}) {
        const Scene packed = showing(model_case(name)).scene;
        ASSERT_EQ(packed.meshes[0].geometry->triangles.size(), 50U);
        for (const MeshVertex& v : packed.meshes[0].geometry->vertices) {
            // 14 bits over 4 metres, 8 for normals, and 12 over 3 repeats.
            EXPECT_TRUE(std::ranges::any_of(whole.meshes[0].geometry->vertices, [&](const MeshVertex& w) {
                return close_to(v.position, w.position, 4.0 / 16383) &&
                       close_to(v.normal, w.normal, 2.0 / 127) &&
                       max(abs(v.uv.x - w.uv.x), abs(v.uv.y - w.uv.y)) < 3.0 / 4095;
            })) << name;
        }
    }
}

TEST_F(ModelCases, ATextureTransformApplies) {
    EXPECT_EQ(mesh_difference(stored("transformed"), stored("scaled")), 0);
    EXPECT_GT(mesh_difference(stored("transformed"), stored("plain")), 0.1);
}

TEST_F(ModelCases, TheExtensionsWorkedExampleReadsTheLowerLeftQuarter) {
    const Scene scene = edited("plain", R"({"/materials/0/pbrMetallicRoughness/baseColorTexture/extensions":
        {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.5]}}})")
                            .scene;
    for (const MeshVertex& vertex : scene.meshes[0].geometry->vertices) {
        EXPECT_NEAR(abs(vertex.uv.x - 0.25), 0.25, 1e-9);
        EXPECT_NEAR(abs(vertex.uv.y - 0.75), 0.25, 1e-9);
    }
}

TEST_F(ModelCases, EachTextureHasItsOwnTransform) {
    const Scene both = edited("transformed", R"({"/materials/0/normalTexture": {"index": 0}})").scene;
    EXPECT_LT(mesh_difference(both, stored("scaled")), 1e-6);
    const Scene neither = edited("plain", R"({"/materials/0/normalTexture": {"index": 0}})").scene;
    EXPECT_EQ(mesh_difference(both, neither, "normal.X"), 0);
}

TEST_F(ModelCases, ASamplersWrapModesApplyOnEachAxis) {
    // The coordinates run from 0 to 2 over columns and rows 20 to 75, so 62 is the mirror image of 33.
    const auto red = [](const Image& frame, int x, int y) {
        return frame.find("albedo.R")->values[frame.index(x, y)];
    };
    const Image wrapped = render(stored("scaled")).frame;
    const Image clamped = render(stored("clamped")).frame;
    const Image mirrored = render(edited("scaled", R"({"/samplers/0/wrapS": 33648})").scene).frame;
    EXPECT_EQ(red(clamped, 33, 33), red(wrapped, 33, 33));
    EXPECT_GT(mesh_difference(stored("clamped"), stored("scaled")), 0.1);
    for (int x = 50; x < 70; ++x) {
        EXPECT_NEAR(red(clamped, x, 33), red(clamped, 72, 33), 1e-6);
        EXPECT_NEAR(red(mirrored, x, 33), red(mirrored, 95 - x, 33), 1e-6);
        EXPECT_NEAR(red(mirrored, 33, x), red(wrapped, 33, x), 1e-6);
    }
}

TEST_F(ModelCases, ANormalTexturesScaleTiltsTheNormal) {
    write_texture("tilt.dds", 1, {{0.8, 0.5, 0.9, 1}}, TexelFormat::rgba32f);  // (0.6, 0, 0.8).
    const Scene scene = edited("plain", R"({"/images/1": {"uri": "tilt.dds"}, "/textures/1": {"source": 1},
        "/materials/0/normalTexture": {"index": 1, "scale": 0.5}})")
                            .scene;
    const Image frame = render(scene).frame;
    EXPECT_NEAR(frame.find("normal.X")->values[frame.index(48, 48)], 0.3 / std::hypot(0.3, 0.8), 1e-6);
}

TEST_F(ModelCases, AMaterialReadsTheSetOfCoordinatesThatItNames) {
    const Scene scene =
        edited("plain", R"({"/meshes/0/primitives/0/attributes": {"POSITION": 0, "TEXCOORD_1": 1},
        "/materials/0/pbrMetallicRoughness/baseColorTexture/texCoord": 1})")
            .scene;
    EXPECT_EQ(mesh_difference(scene, stored("plain")), 0);
}

TEST_F(ModelCases, AnUnknownRequiredExtensionIsRefusedByName) {
    EXPECT_THAT([] { stored("unknown-extension"); },
                testing::ThrowsMessage<InputError>(HasSubstr("requires EXT_made_up")));
}

TEST_F(ModelCases, WhatIsNotAppliedIsNoted) {
    for (const auto& [edit, words] :
         {std::pair{R"({"/extensionsUsed": ["EXT_made_up"]})", "EXT_made_up"},
          {R"({"/materials/0/alphaMode": "MASK"})", "alphaMode MASK"},
          {R"({"/materials/0/emissiveFactor": [1, 0, 0]})", "emission"},
          {R"({"/materials/0/pbrMetallicRoughness/metallicFactor": 0.5})", "metalness"},
          {R"({"/materials/0/occlusionTexture": {"index": 0}})", "occlusion = true"},
          {R"({"/materials/0/normalTexture": {"index": 0, "texCoord": 1}})", "a second set"},
          {R"({"/samplers/0/magFilter": 9728})", "filter"},
          {R"({"/meshes/0/primitives/0/attributes/COLOR_0": 0})", "vertex colours"},
          {R"({"/meshes/0/primitives/0/targets": [{"POSITION": 0}]})", "morph targets"},
          {R"({"/meshes/0/primitives/1": {"attributes": {"POSITION": 0}, "mode": 1}})", "lines"},
          {R"({"/skins": [{"joints": [0]}]})", "skinning"}}) {
        EXPECT_THAT(edited("plain", edit).notes, Contains(HasSubstr(words)));
    }
    write_text(folder / "one.mtl", "newmtl glass\nd 0.5\nmap_Ks -s 2 2 1 shine.png\n");
    write_text(folder / "one.obj", "mtllib one.mtl\nusemtl glass\nv 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_THAT(showing(folder / "one.obj").notes,
                Contains(HasSubstr("-s option; opacity; the Specular texture")));
}

TEST_F(ModelCases, DataThatRunsPastItsBufferIsRefused) {
    for (const auto& [edit, words] : {std::pair{R"({"/accessors/0/count": 4000000000000})", "runs past"},
                                      {R"({"/bufferViews/0/byteOffset": -1})", "runs past"},
                                      {R"({"/bufferViews/0/extensions/EXT_meshopt_compression":
               {"buffer": 0, "byteLength": 60, "byteStride": 8, "count": 4, "mode": "ATTRIBUTES"}})",
                                       "is damaged"}}) {
        const std::string edits = edit;
        EXPECT_THAT([&] { edited("quantised", edits); },
                    testing::ThrowsMessage<InputError>(HasSubstr(words)));
    }
}

TEST_F(ModelCases, AnFbxFilesOwnAxesAndUnitApply) {
    EXPECT_TRUE(
        close_to(fbx_with({{"UnitScaleFactor", "100"}}).scene.meshes[0].geometry->centre(), {1, 0.5, 2}));
    const LoadedScene z_up =
        fbx_with({{"UnitScaleFactor", "1"}, {"UpAxis", "2"}, {"FrontAxis", "1"}, {"FrontAxisSign", "-1"}});
    EXPECT_TRUE(close_to(z_up.scene.meshes[0].geometry->centre(), {0.01, 0.02, -0.005}, 1e-8));
    EXPECT_THAT(z_up.notes, Contains(HasSubstr("a unit of 1 cm")));
}

TEST_F(ModelCases, TextureCoordinatesCanBeHalfFloats) {
    write_text(folder / "one.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nvt 100.05 0\nf 1/1 2/1 3/1\n");
    const auto u = [&](const std::string& format) {
        return showing(folder / "one.obj", {"mesh.0.uv_format=" + format})
            .scene.meshes[0]
            .geometry->vertices[0]
            .uv.x;
    };
    EXPECT_EQ(u("half"), 100.0625);  // From 64 to 128 a half steps by 1/16.
    EXPECT_EQ(u("half-truncated"), 100);
}

}  // namespace
}  // namespace gt::test
