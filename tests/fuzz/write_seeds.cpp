// write_seeds FOLDER: small, valid files for the fuzzers to start from, in FOLDER/dds, scmap and uasset.

#include <filesystem>
#include <string>

#include "support/test_map.hpp"
#include "unreal/writer/recipe.hpp"

namespace {

gt::Texels ramp(gt::TexelFormat format, int width, int height) {
    std::vector<gt::Texel> values;
    for (int i = 0; i < width * height; ++i) values.push_back({i / 64.0, 1 - i / 64.0, 0.25, (i % 3) / 2.0});
    return gt::encode_texels(format, width, height, values);
}

gt::Texels with_mips(gt::TexelFormat format) {
    gt::Texels texels{.format = format};
    for (int side = 8; side > 0; side /= 2) {
        const gt::Texels level = ramp(format, side, side);
        texels.levels.push_back({side, side, texels.bytes.size()});
        texels.bytes.insert(texels.bytes.end(), level.bytes.begin(), level.bytes.end());
    }
    return texels;
}

void write_textures(const std::filesystem::path& folder) {
    for (int i = 0; i <= static_cast<int>(gt::TexelFormat::bc5); ++i) {
        const auto format = static_cast<gt::TexelFormat>(i);
        gt::write_dds(folder / ("odd" + std::to_string(i)), ramp(format, 5, 3));
        gt::write_dds(folder / ("mips" + std::to_string(i)), with_mips(format));
    }
    gt::write_dds(folder / "srgb", with_mips(gt::TexelFormat::bc3), true);
}

void write_maps(const std::filesystem::path& folder) {
    for (const std::uint32_t version : {53U, 56U, 60U}) {
        gt::test::TestMap map{.version = version};
        gt::write_file(folder / ("plain" + std::to_string(version)), gt::test::map_bytes(map));
        map.technique = "TTerrainXP";
        map.water = true;
        map.tiles_across = 2;
        map.normal_tiles.assign(2, ramp(gt::TexelFormat::bc3, 8, 8));
        gt::write_file(folder / ("tiled" + std::to_string(version)), gt::test::map_bytes(map));
    }
}

void write_assets(const std::filesystem::path& folder) {
    const gt::test::Recipe recipe;
    int count = 0;
    for (const gt::test::Engine engine : {gt::test::Engine{4, 24}, {5, 1}, {5, 7}}) {
        for (const auto* draft :
             {&recipe.landscape, &recipe.cliff, &recipe.fade, &recipe.instance, &recipe.textures[1]})
            gt::write_file(folder / std::to_string(count++), draft->bytes(engine));
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    write_textures(std::filesystem::path(argv[1]) / "dds");
    write_maps(std::filesystem::path(argv[1]) / "scmap");
    write_assets(std::filesystem::path(argv[1]) / "uasset");
}
