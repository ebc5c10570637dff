#include <assimp/scene.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <bit>

#include "core/files.hpp"
#include "load/small_scene.hpp"
#include "render/render.hpp"

namespace gt::test {
namespace {

/// One triangle facing +z. u runs along +x and the image's top is at +y.
constexpr std::string_view triangle_obj =
    "v 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

class Models : public SmallScene {
protected:
    Mesh only_mesh(const std::string& file, std::vector<std::string> keys = {}) const {
        keys.insert(keys.begin(), "mesh.0={position=[0,0,0],file='" + file + "'}");
        return with(keys).meshes.at(0);
    }

    /// The same triangle as glTF, under a parent that moves it and a child that mirrors x.
    void write_gltf() const {
        constexpr std::array<float, 15> numbers{0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0};
        write_file(folder / "model.bin", std::bit_cast<std::array<std::uint8_t, sizeof numbers>>(numbers));
        write_texture("my map.dds", 1, {{0.2, 0.4, 1, 1}});
        write_text(folder / "model.gltf",
                   R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
          "nodes": [{"translation": [10, 0, 0], "children": [1]}, {"scale": [-1, 1, 1], "mesh": 0}],
          "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
          "materials": [{"doubleSided": true, "normalTexture": {"index": 0}, "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 0.25, 1, 1], "metallicRoughnessTexture": {"index": 0}, "roughnessFactor": 0.5}}],
          "textures": [{"source": 0}], "images": [{"uri": "my%20map.dds"}],
          "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [2, 1, 0]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}],
          "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri": "model.bin", "byteLength": 60}]})");
    }
};

/// The share of corners whose frame agrees with their triangle: normal out of the front, tangent along +u
/// and bitangent along +v.
double share_of_sound_frames(const MeshGeometry& geometry) {
    int sound = 0;
    for (const auto& triangle : geometry.triangles) {
        const MeshVertex& a = geometry.vertices[triangle[0]];
        const MeshVertex& b = geometry.vertices[triangle[1]];
        const MeshVertex& c = geometry.vertices[triangle[2]];
        const Vec2d s = b.uv - a.uv;
        const Vec2d t = c.uv - a.uv;
        const double area = s.x * t.y - t.x * s.y;
        const Vec3d along_u = ((b.position - a.position) * t.y - (c.position - a.position) * s.y) * area;
        const Vec3d along_v = ((c.position - a.position) * s.x - (b.position - a.position) * t.x) * area;
        for (const MeshVertex* v : {&a, &b, &c}) {
            const bool front = dot(v->normal, face_normal(geometry, triangle)) > 0;
            sound += front && dot(v->tangent, along_u) > 0 && dot(v->bitangent, along_v) > 0 ? 1 : 0;
        }
    }
    return sound / (3.0 * static_cast<double>(geometry.triangles.size()));
}

TEST_F(Models, ObjWithoutNormalsIsFacetedAndItsVRunsDownTheImage) {
    write_text(folder / "one.OBJ", triangle_obj);
    const Mesh mesh = only_mesh("one.OBJ");
    const MeshVertex& first = mesh.geometry->vertices.at(0);
    EXPECT_EQ(first.uv.y, 1);
    EXPECT_TRUE(close_to(first.normal, {0, 0, 1}));
    EXPECT_TRUE(close_to(first.tangent, {1, 0, 0}));
    EXPECT_TRUE(close_to(first.bitangent, {0, -1, 0}));
    EXPECT_EQ(mesh.name, "one");
}

TEST_F(Models, UnrealSpaceSwapsYAndZInCentimetresAndKeepsTheFront) {
    write_text(folder / "one.obj", triangle_obj);
    const MeshGeometry geometry = *only_mesh("one.obj", {"space=unreal"}).geometry;
    EXPECT_TRUE(close_to(geometry.centre(), {100, 0, 50}));
    EXPECT_TRUE(close_to(face_normal(geometry, geometry.triangles[0]), {0, 1, 0}));
    EXPECT_EQ(share_of_sound_frames(geometry), 1);
}

TEST_F(Models, TwoNumbersStandOnTheGroundAndYawTurnsTowardsTheSecondAxis) {
    write_text(folder / "one.obj", triangle_obj);
    const Mesh mesh =
        only_mesh("one.obj", {"terrain.heightmap=0.5", "terrain.height_range=[0,10]", "mesh.0.position=[3,4]",
                              "mesh.0.rotation.yaw=90", "mesh.0.scale=[2,6,1]"});
    EXPECT_TRUE(close_to(mesh.geometry->centre(), {3, 8, 6}));
}

TEST_F(Models, NodeTransformsComposeAndAMirrorKeepsTheFront) {
    write_gltf();
    const MeshGeometry geometry = *only_mesh("model.gltf").geometry;
    EXPECT_TRUE(close_to(geometry.centre(), {9, 0.5, 0}));
    EXPECT_TRUE(close_to(face_normal(geometry, geometry.triangles[0]), {0, 0, 1}));
    EXPECT_TRUE(close_to(geometry.vertices[0].tangent, {-1, 0, 0}));
    EXPECT_TRUE(close_to(geometry.vertices[0].bitangent, {0, -1, 0}));
}

TEST_F(Models, TexturesDefaultToTheFilesOwn) {
    write_gltf();
    const Mesh own = only_mesh("model.gltf");
    EXPECT_EQ(own.base_color->low, (Texel{0.5, 0.25, 1, 1}));
    EXPECT_EQ(own.normal->low, (Texel{0.2, 0.4, 1, 1}));
    EXPECT_TRUE(own.green_up && own.two_sided);
    EXPECT_EQ(own.orm->low[0], 1);
    EXPECT_EQ(own.orm->low[1], 0.2F);
    EXPECT_EQ(parse(flat_terrain, {"mesh.0.file=model.gltf"}).files.size(), 4U);

    remove(folder / "my map.dds");
    EXPECT_THAT(refusal(flat_terrain, {"mesh.0.file=model.gltf"}), testing::HasSubstr("my map.dds"));
    const Mesh given = only_mesh("model.gltf", {"mesh.0.normal=[0.5,0.5,1]", "mesh.0.orm=[1,0.7,0]"});
    EXPECT_FALSE(given.green_up);
    EXPECT_EQ(given.orm->low[1] * given.roughness_value, 0.7);
}

TEST_F(Models, ATextureOnTheArtistsDiskIsFoundBesideTheModel) {
    write_texture("stone.dds", 1, {{0.2, 0.4, 1, 1}});
    write_text(folder / "one.mtl", "newmtl stone\nKd 0.5 0.5 0.5\nmap_Kd D:\\art\\Stone.dds\n");
    write_text(folder / "one.obj", "mtllib one.mtl\nusemtl stone\n" + std::string(triangle_obj));
    EXPECT_EQ(only_mesh("one.obj").base_color->low, (Texel{0.2, 0.4, 1, 1}));
}

TEST_F(Models, GlbAndFbxGiveTheSameTriangle) {
    write_text(folder / "one.obj", triangle_obj);
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(to_utf8(folder / "one.obj"), 0);
    for (const auto& [format, name] : {std::pair{"glb2", "one.glb"}, std::pair{"fbxa", "one.fbx"}}) {
        ASSERT_EQ(Assimp::Exporter().Export(scene, format, to_utf8(folder / name)), AI_SUCCESS);
        const MeshGeometry geometry = *only_mesh(name).geometry;
        const double unit = std::string_view(name) == "one.fbx" ? 0.01 : 1;  // Assimp writes centimetres.
        EXPECT_TRUE(close_to(geometry.centre(), {unit, 0.5 * unit, 0}, 1e-8)) << name;
        EXPECT_TRUE(close_to(geometry.vertices.at(0).bitangent, {0, -1, 0})) << name;
    }
}

TEST_F(Models, GeneratedTangentsSplitAtAMirrorSeam) {
    write_text(folder / "seam.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nvt 0 0\nvt 1 0\nvt 0 1\nvn 0 0 1\n"
               "f 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/2/1\n");
    EXPECT_EQ(share_of_sound_frames(*only_mesh("seam.obj").geometry), 1);
}

TEST_F(Models, NoUvsAndNoAreaStillGiveUnitFrames) {
    write_text(folder / "bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 0 0\nf 1 2 3\nf 1 2 4\n");
    const Mesh mesh = only_mesh("bare.obj");
    for (const MeshVertex& v : mesh.geometry->vertices) {
        EXPECT_NEAR(abs(dot(cross(v.tangent, v.bitangent), v.normal)), 1, 1e-12);
    }
}

TEST_F(Models, BrokenFilesAreRefusedWithTheCause) {
    write_text(folder / "lines.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2\n");
    write_text(folder / "nan.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text(folder / "cut.glb", "glTF\2");
    write_text(folder / "other.stl", "solid");
    for (const auto& [name, cause] : {std::pair{"lines.obj", "no triangles"},
                                      {"nan.obj", "coordinate of nan"},
                                      {"cut.glb", "cut.glb: "},
                                      {"other.stl", "must be a .gltf"}}) {
        EXPECT_THAT(refusal(flat_terrain, {std::string("mesh.0.file=") + name}), testing::HasSubstr(cause));
    }
}

TEST_F(Models, GltfThatWouldOverwhelmTheImporterIsRefusedFirst) {
    const auto refusal_of = [&](const std::string& json) {
        write_text(folder / "bad.gltf", json);
        return refusal(flat_terrain, {"mesh.0.file=bad.gltf"});
    };
    std::string chain = R"({"nodes": [)";
    for (int i = 1; i < 1000; ++i) chain += R"({"children": [)" + std::to_string(i) + "]},";
    EXPECT_THAT(refusal_of(chain + "{}]}"), testing::HasSubstr("more than 256"));
    EXPECT_THAT(refusal_of(R"({"nodes": [{"children": [1, 1]}, {}]})"), testing::HasSubstr("a child twice"));
    EXPECT_THAT(refusal_of(std::string(99, '[') + std::string(99, ']')),
                testing::HasSubstr("more than 32 deep"));
}

TEST_F(Models, TooManyTrianglesAreRefusedBeforeTheyArePlaced) {
    std::string toml = flat_terrain;
    for (int i = 0; i < 2000; ++i) toml += "[[mesh]]\nfile = { generate = 'box', detail = 32 }\n";
    EXPECT_THAT(refusal(toml), testing::HasSubstr("more than 20000000 triangles"));
}

TEST_F(Models, GeneratedShapesFaceOutwards) {
    for (const std::string name : {"rock", "cliff", "overhang", "box", "sphere", "cylinder"}) {
        const Scene scene = with({"mesh.0={position=[0,0,0],file={generate='" + name + "'}}"});
        const MeshGeometry& geometry = *scene.meshes[0].geometry;
        double volume = 0;
        for (const auto& [a, b, c] : geometry.triangles) {
            const auto& v = geometry.vertices;
            volume += dot(v[a].position, cross(v[b].position, v[c].position)) / 6;
        }
        EXPECT_GT(volume, 30) << name;  // The smallest is the sphere, 4 m across: 33.5.
    }
    EXPECT_EQ(share_of_sound_frames(*with({"mesh.0.file={generate='box'}"}).meshes[0].geometry), 1);
    const Scene plane = with({"mesh.0.file={generate='plane'}"});
    EXPECT_TRUE(close_to(plane.meshes[0].geometry->vertices[0].normal, {0, 1, 0}));
}

TEST_F(Models, KhronosMirroredTangentsFollowTheirTextureCoordinates) {
    const auto file = shared_folder() / "data/gltf/NormalTangentMirrorTest/NormalTangentMirrorTest.gltf";
    if (!exists(file)) GTEST_SKIP() << "no glTF files in ../shared";
    const Mesh mesh = only_mesh(to_utf8(file), {"space=unreal", "mesh.0.base_color=1", "mesh.0.orm=1"});
    EXPECT_TRUE(mesh.green_up);
    EXPECT_EQ(mesh.geometry->triangles.size(), 5240U);
    EXPECT_EQ(share_of_sound_frames(*mesh.geometry), 1);
    const auto mirrored = std::ranges::count_if(mesh.geometry->vertices, [](const MeshVertex& v) {
        return dot(cross(v.tangent, v.bitangent), v.normal) < 0;
    });
    EXPECT_GT(mirrored, 0);
    EXPECT_LT(mirrored, std::ssize(mesh.geometry->vertices));
}

TEST_F(Models, KhronosMirroredNormalMapsShadeLikeTheModelledDomes) {
    const auto file = shared_folder() / "data/gltf/NormalTangentMirrorTest/NormalTangentMirrorTest.gltf";
    if (!exists(file)) GTEST_SKIP() << "no glTF files in ../shared";
    const Scene scene =
        with({"mesh.0={position=[0,5,0],base_color=1,orm=1,file='" + to_utf8(file) + "'}",
              "camera={size=[600,600],position=[0,5,4],look_at=[0,5,0],orthographic_width=3}"});
    // Each row has a modelled dome, then flat tiles that are mapped plainly, mirrored in v and mirrored in u.
    std::vector<Pixel> pixels;
    for (const int y : {140, 220, 300, 380, 460}) {
        for (const int x : {45, 109, 174, 241})
            pixels.insert(pixels.end(), {{x + 10, y}, {x - 10, y}, {x, y - 10}, {x, y + 10}});
    }
    const Image frame = render(scene, {.pixels = pixels}).frame;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const float outwards =
            frame.find(i % 4 < 2 ? "normal.X" : "normal.Y")->values[i] * (i % 2 == 0 ? 1.0F : -1.0F);
        EXPECT_NEAR(outwards, 0.5, 0.1)
            << pixels[i].x << ", " << pixels[i].y;  // The radius is 20 pixels, located to within 2.
    }
}

TEST_F(Models, EachMaterialOfAFileIsAMeshOfOneObject) {
    const auto file = shared_folder() / "data/gltf/TextureCoordinateTest.glb";
    if (!exists(file)) GTEST_SKIP() << "no glTF files in ../shared";
    const Scene scene = with({"mesh.0.file='" + to_utf8(file) + "'"});
    ASSERT_EQ(scene.meshes.size(), 5U);
    for (const Mesh& mesh : scene.meshes) EXPECT_EQ(mesh.object, 2);
    EXPECT_EQ(std::ranges::count_if(scene.meshes, [](const Mesh& m) { return !m.base_color->is_constant(); }),
              4);
}

}  // namespace
}  // namespace gt::test
