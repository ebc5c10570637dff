#include <fmt/core.h>

#include <map>
#include <numeric>
#include <sstream>

#include "image/convert.hpp"
#include "map_folder.hpp"
#include "render/render.hpp"

namespace gt::test {
namespace {

std::vector<std::string> split_at(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream in(text);
    for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
    return parts;
}

class RealMaps : public testing::Test {
public:
    using Row = std::map<std::string, std::string>;

    void SetUp() override {
        if (!std::filesystem::exists(data / "MANIFEST.tsv")) GTEST_SKIP() << "no real maps in ../shared";
        const auto lines = split_at(read_text(data / "MANIFEST.tsv"), '\n');
        const auto names = split_at(lines[0], '\t');
        for (const std::string& line : lines) {
            if (line.find("read to last byte") == std::string::npos) continue;
            Row& row = good.emplace_back();
            const auto cells = split_at(line, '\t');
            for (std::size_t i = 0; i < cells.size(); ++i) row[names[i]] = cells[i];
        }
        ASSERT_FALSE(good.empty());
    }

    static void expect_numbers(const std::string& listed, const std::vector<double>& read, double tolerance) {
        const auto cells = split_at(listed, ',');
        ASSERT_EQ(cells.size(), read.size());
        for (std::size_t i = 0; i < cells.size(); ++i) EXPECT_NEAR(read[i], std::stod(cells[i]), tolerance);
    }

    /// Slots that the manifest leaves off the end are empty, or the upper one of version 53.
    static void expect_slots(const std::string& listed, std::span<const ScmapSlot> slots, bool version_53) {
        const auto cells = split_at(listed, ';');
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::size_t index = version_53 && i == 5 ? upper_slot : i;
            if (index < slots.size()) {
                EXPECT_EQ(fmt::format("{}|{:g}", slots[index].path, slots[index].scale), cells[i]);
            }
        }
    }

    std::filesystem::path data = shared_folder() / "data/faf";
    std::vector<Row> good;
};

TEST_F(RealMaps, HoldTheirManifestsValues) {
    for (Row& row : good) {
        SCOPED_TRACE(row["file"]);
        const Bytes bytes = read_file(data / row["file"]);
        const Scmap map = parse_scmap(bytes, row["file"]);
        const MapRecord record = load_scene(data / row["file"]).map.value_or(MapRecord{});
        EXPECT_EQ(record.version, std::stoi(row["version"]));
        EXPECT_EQ(record.width, std::stoi(row["width"]));
        EXPECT_EQ(record.height, std::stoi(row["height"]));
        EXPECT_EQ(record.height_min, std::stod(row["height_min"]));
        EXPECT_EQ(record.height_max, std::stod(row["height_max"]));
        EXPECT_EQ(record.technique, row["shader"]);
        EXPECT_EQ(std::accumulate(map.heights.begin(), map.heights.end(), 0LL), std::stoll(row["raw_sum"]));
        const int sample = map.height / 4 * (map.width + 1) + map.width / 2;
        EXPECT_EQ(map.heights[static_cast<std::size_t>(sample)], std::stoi(row["raw_at_x=W/2_z=H/4"]));
        EXPECT_EQ(map.decals, std::stoul(row["decals"]));
        EXPECT_EQ(map.props, std::stoul(row["props"]));
        EXPECT_EQ(map.masks.size(), std::stoul(row["mask_count"]));
        EXPECT_EQ(map.water.enabled, row["has_water"] == "1");
        expect_numbers(row["water_surface_deep_abyss"], {map.water.surface, map.water.deep, map.water.abyss},
                       0);
        expect_numbers(row["specular"], {map.light.specular.begin(), map.light.specular.end()}, 1e-6);
        expect_slots(row["albedo_layers(path|scale)"], map.albedos, map.version == 53);
        expect_slots(row["normal_layers(path|scale)"], map.normals, map.version == 53);

        const Texels mask = map.masks[0].decode();
        const MipLevel size = mask.levels[0];
        EXPECT_EQ(fmt::format("{}x{}", size.width, size.height), row["mask_size"]);
        std::vector<double> means(4);
        for (std::size_t i = 0; i < mask.bytes.size(); ++i)
            means[i % 4] += mask.bytes[i] / (1.0 * size.width * size.height);
        expect_numbers(row["mask0_mean_RGBA"], means, 0.00051);  // Listed to three places.
    }
}

constexpr int thumbnail_side = 64;

/// How fast the colour changes in each cell of a thumbnail, scaled to mean 0 and length 1; empty if it never
/// does. Stand-ins have other colours than the preview, but the same outlines.
std::vector<double> outlines(const Image& picture) {
    constexpr int cells = thumbnail_side * thumbnail_side;
    const int step = picture.width / thumbnail_side;
    std::vector<double> edges(cells);
    for (const char* name : {"R", "G", "B"}) {
        const Plane& values = picture.find(name)->values;
        std::vector<double> small(cells);
        for (int y = 0; y < picture.height; ++y) {
            for (int x = 0; x < picture.width; ++x)
                small[y / step * thumbnail_side + x / step] += values[picture.index(x, y)];
        }
        for (int k = 0; k < cells - thumbnail_side - 1; ++k) {
            if ((k + 1) % thumbnail_side == 0) continue;
            edges[k] += abs(small[k + 1] - small[k]) + abs(small[k + thumbnail_side] - small[k]);
        }
    }
    const double mean = std::reduce(edges.begin(), edges.end()) / cells;
    if (mean == 0) return {};
    for (double& edge : edges) edge -= mean;
    const double norm = sqrt(std::inner_product(edges.begin(), edges.end(), edges.begin(), 0.0));
    for (double& edge : edges) edge /= norm;
    return edges;
}

TEST_F(RealMaps, EachRenderIsMostLikeItsOwnPreviewTheRightWayUp) {
    std::map<std::string, std::vector<double>> previews;
    for (Row& row : good) {
        const Bytes bytes = read_file(data / row["file"]);
        Image preview = image_from_texels(parse_scmap(bytes, row["file"]).preview.decode());
        if (outlines(preview).empty()) continue;  // One is plain black.
        previews[row["file"]] = outlines(preview);
        for (Channel& channel : preview.channels) {
            for (int y = 0; y < preview.height / 2; ++y) {
                std::ranges::swap_ranges(
                    std::span(channel.values).subspan(preview.index(0, y), preview.width),
                    std::span(channel.values)
                        .subspan(preview.index(0, preview.height - 1 - y), preview.width));
            }
        }
        previews[row["file"] + " upside down"] = outlines(preview);
    }
    ASSERT_FALSE(previews.empty());
    for (Row& row : good) {
        const std::string& name = row["file"];
        if (!previews.contains(name)) continue;
        const auto drawn =
            outlines(render(load_scene(data / name, {.overrides = {"camera.size=[256,256]"}}).scene).frame);
        const auto likeness = [&](const auto& edges) {
            return std::inner_product(drawn.begin(), drawn.end(), edges.begin(), 0.0);
        };
        for (const auto& [other, edges] : previews) {
            if (other == name) continue;
            EXPECT_GT(likeness(previews[name]), likeness(edges)) << name << " against " << other;
        }
    }
}

TEST_F(RealMaps, BadOnesAreRefusedWithCauseAndOffset) {
    EXPECT_THAT(refusal([&] { load_scene(data / "bad_truncated.scmap"); }),
                AllOf(HasSubstr("offset 788670"), HasSubstr("unterminated string")));
    EXPECT_THAT(refusal([&] { load_scene(data / "old_version_51.scmap"); }),
                AllOf(HasSubstr("offset "), HasSubstr("version 51")));
}

TEST_F(RealMaps, ArchsimkatsFindsItsOwnTwoTextures) {
    const TempFolder temp;
    const auto folder = temp / "FAF_TUT_Archsimkats";
    write_file(folder / "map.scmap", read_file(data / "archsimkats.scmap"));
    for (const char* name : {"rock-grey.dds", "rock-grey-normal.dds"})
        write_file(folder / "env/layers" / name, read_file(data / name));
    const LoadedScene loaded = load_scene(folder / "map.scmap");
    const Layer& rock = loaded.scene.terrain.layers.at(4);
    EXPECT_EQ(rock.albedo->width(), 1024);
    EXPECT_EQ(rock.normal->width(), 1024);
    EXPECT_EQ(loaded.files.size(), 3U);
    EXPECT_THAT(loaded.notes, testing::Not(Contains(HasSubstr("rock-grey"))));
}

}  // namespace
}  // namespace gt::test
