#include "load/faf/scmap_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "image/read.hpp"
#include "load/faf/scmap_cursor.hpp"

namespace gt {
namespace {

/// The file has no table of offsets, so what we do not use is still walked, field by field. The layout is
/// that of the FAF map editor's Map.cs and the Neroxis generator's SCMapImporter.java.
class ScmapParser {
public:
    ScmapParser(ScmapCursor::View bytes, const std::string& name) : in_(bytes, name), name_(name) {}

    Scmap parse() && {
        container();
        heightmap();
        environment();
        light();
        water();
        if (map_.version >= 56) {
            slots();
        } else {
            slots_of_version_53();
        }
        decals();
        images();
        if (map_.version >= 60) sky_box();
        props();
        return std::move(map_);
    }

private:
    void skip_words(std::uint64_t count, std::string_view what) { in_.take(4 * count, what); }

    void skip_texts(std::uint64_t count, std::string_view what) {
        for (std::uint64_t i = 0; i < count; ++i) in_.text(what);
    }

    void skip_list(std::size_t entry_words, std::string_view what) {
        skip_words(std::uint64_t{in_.count(4 * entry_words, what)} * entry_words, what);
    }

    template <class Space>
    Vec3<double, Space> triple(std::string_view what) {
        return {in_.finite(what), in_.finite(what), in_.finite(what)};  // Braces evaluate in order.
    }

    ScmapImage image(std::string_view what) {
        const std::size_t offset = in_.offset();
        return {in_.blob(what), fmt::format("{}: offset {}: {}", name_, offset, what)};
    }

    std::vector<ScmapImage> image_list(std::string_view what) {
        constexpr std::size_t length_and_dds_header = 4 + 128;
        const std::uint32_t count = in_.count(length_and_dds_header, what);
        if (count == 0) in_.fail(in_.offset() - 4, fmt::format("{} has no image; it needs one", what));
        std::vector<ScmapImage> list;
        for (std::uint32_t i = 0; i < count; ++i) list.push_back(image(what));
        return list;
    }

    void container() {
        constexpr std::uint32_t signature = 0x1A70614D;
        if (in_.u32("the signature") != signature) {
            in_.fail(0, "not a Forged Alliance map, which starts with the bytes 4D 61 70 1A");
        }
        if (const std::uint32_t version = in_.u32("the container version"); version != 2) {
            in_.fail(4, fmt::format("container version {} is not supported; only 2 is", version));
        }
        skip_words(4, "the preview's header");  // The size that it holds is unreliable.
        for (bool more = true; more;) {
            const auto unit = in_.take(2, "the map's name");
            more = unit[0] != 0 || unit[1] != 0;
        }
        skip_list(2, "the metadata");
        map_.preview = image("the preview");

        const std::uint32_t version = in_.u32("the version");
        if (version != 53 && version != 56 && version != 60) {
            in_.fail(in_.offset() - 4,
                     fmt::format("map version {} is not supported; versions 53, 56 and 60 are", version));
        }
        map_.version = static_cast<int>(version);
    }

    int side(std::string_view what) {
        const std::uint32_t cells = in_.u32(what);
        if (cells < 1 || cells >= std::uint32_t{limits::heightmap_side}) {
            in_.fail(in_.offset() - 4, fmt::format("{} is {} cells; it must be from 1 to {}", what, cells,
                                                   limits::heightmap_side - 1));
        }
        return static_cast<int>(cells);
    }

    void heightmap() {
        constexpr double largest_scale = limits::coordinate / 65535;
        map_.width = side("the width");
        map_.height = side("the height");
        map_.height_scale = in_.finite("the height scale");
        if (map_.height_scale <= 0 || map_.height_scale > largest_scale) {
            in_.fail(in_.offset() - 4,
                     fmt::format("the height scale is {:g}; it must be above 0 and at most {:g}",
                                 map_.height_scale, largest_scale));
        }
        const auto samples =
            static_cast<std::size_t>(map_.width + 1) * static_cast<std::size_t>(map_.height + 1);
        const auto bytes = in_.take(2 * samples, "the heightmap");
        map_.heights.resize(samples);
        for (std::size_t i = 0; i < samples; ++i) {
            map_.heights[i] = static_cast<std::uint16_t>(bytes[2 * i] | bytes[2 * i + 1] << 8);
        }
        if (map_.version >= 56) in_.take(1, "the byte after the heightmap");
    }

    void environment() {
        map_.technique = in_.text("the technique's name");
        skip_texts(2, "a sky texture's path");
        const std::uint64_t texts =
            map_.version >= 56 ? 2 * std::uint64_t{in_.count(2, "the list of environment cubes")} : 1;
        skip_texts(texts, "an environment cube");
    }

    void light() {
        ScmapLight& light = map_.light;
        light.multiplier = in_.finite("the light multiplier");
        light.sun_direction = triple<World>("the sun's direction");
        light.ambience = triple<Colour>("the ambience");
        light.sun_colour = triple<Colour>("the sun's colour");
        light.shadow_fill = triple<Colour>("the shadow fill");
        // Old editors left these uninitialised, so they are checked only where they are used.
        for (double& value : light.specular) value = in_.f32("the specular colour");
        skip_words(1, "the bloom");
        light.fog_colour = triple<Colour>("the fog's colour");
        light.fog_start = in_.finite("the fog's start");
        light.fog_end = in_.finite("the fog's end");
    }

    void water() {
        ScmapWater& water = map_.water;
        water.enabled = in_.take(1, "the water switch")[0] != 0;
        water.surface = in_.finite("the water's elevation");
        water.deep = in_.finite("the deep elevation");
        water.abyss = in_.finite("the abyss elevation");
        skip_words(20, "the water surface's settings");
        in_.text("the water cube's path");
        water.ramp = in_.text("the water ramp's path");
        skip_words(4, "the wave repeat rates");
        for (int i = 0; i < 4; ++i) {
            skip_words(2, "a wave texture's movement");
            in_.text("a wave texture's path");
        }
        for (auto left = in_.count(2 + 17 * 4, "the list of wave generators"); left > 0; --left) {
            skip_texts(2, "a wave generator's path");
            skip_words(17, "a wave generator");
        }
    }

    void slots() {
        skip_words(map_.version > 56 ? 7 : 6, "the minimap's settings");
        for (ScmapSlot& slot : map_.albedos)
            slot = {in_.text("an albedo's path"), in_.f32("an albedo's scale")};
        for (ScmapSlot& slot : map_.normals)
            slot = {in_.text("a normal's path"), in_.f32("a normal's scale")};
    }

    void slots_of_version_53() {
        in_.text("the tile set's name");
        const std::uint32_t count = in_.u32("the number of layers");
        if (count < 2 || count > map_.albedos.size()) {
            in_.fail(in_.offset() - 4, fmt::format("{} layers; a map has from 2 to 10", count));
        }
        for (std::size_t i = 0; i < count; ++i) {
            ScmapSlot albedo{in_.text("an albedo's path")};
            ScmapSlot normal{in_.text("a normal's path")};
            albedo.scale = in_.f32("an albedo's scale");
            normal.scale = in_.f32("a normal's scale");
            const bool upper = i + 1 == count;
            map_.albedos[upper ? upper_slot : i] = std::move(albedo);
            if (!upper) map_.normals[i] = std::move(normal);
        }
    }

    void decals() {
        skip_words(2, "the words before the decals");
        map_.decals = in_.count(std::size_t{15} * 4, "the list of decals");
        for (std::uint32_t i = 0; i < map_.decals; ++i) {
            skip_words(2, "a decal");
            for (auto left = in_.count(4, "a decal's list of paths"); left > 0; --left)
                in_.blob("a decal's path");
            skip_words(12, "a decal");
        }
        for (auto left = in_.count(9, "the list of decal groups"); left > 0; --left) {
            skip_words(1, "a decal group");
            in_.text("a decal group's name");
            skip_list(1, "a decal group");
        }
    }

    void images() {
        map_.normal_tile_width = in_.u32("the normal map's width");
        skip_words(1, "the normal map's height");
        map_.normal_tiles = image_list("the normal map");
        map_.masks =
            map_.version >= 56 ? std::vector{image("mask 0"), image("mask 1")} : image_list("the mask");
        map_.water_map = image_list("the water map").front();

        const auto width = static_cast<std::uint64_t>(map_.width);
        const auto height = static_cast<std::uint64_t>(map_.height);
        in_.take(3 * (width / 2) * (height / 2), "the foam, flatness and depth bias data");
        in_.take(width * height, "the terrain type data");
    }

    void sky_box() {
        skip_words(6 + 2 + 8, "the sky box");
        skip_texts(2, "a sky box texture's path");
        skip_list(10, "the list of planets");
        in_.take(3 + 4 * 4, "the sky box's colours");
        in_.text("the cirrus texture's path");
        skip_list(5, "the list of cirrus layers");
        skip_words(1, "the sky box");
    }

    void props() {
        map_.props = in_.count(1 + 15 * 4, "the list of props");
        for (std::uint32_t i = 0; i < map_.props; ++i) {
            in_.text("a prop's blueprint");
            skip_words(15, "a prop");
        }
    }

    ScmapCursor in_;
    std::string name_;
    Scmap map_;
};

}  // namespace

Texels ScmapImage::decode() const { return decode_texels(bytes, name); }

Scmap parse_scmap(std::span<const std::uint8_t> bytes, const std::string& name) {
    return ScmapParser(bytes, name).parse();
}

Texels embedded_normal_map(const Scmap& map) {
    Texels first = map.normal_tiles.front().decode();
    if (map.normal_tiles.size() == 1) return first;

    const MipLevel tile = first.levels[0];
    const int block = is_block_format(first.format) ? 4 : 1;
    const auto width = static_cast<std::size_t>(map.width);
    const std::size_t across = width / std::max<std::size_t>(map.normal_tile_width, 1);
    const std::size_t down = map.normal_tiles.size() / std::max<std::size_t>(across, 1);
    const std::size_t joined_width = across * static_cast<std::size_t>(tile.width);
    const std::size_t joined_height = down * static_cast<std::size_t>(tile.height);
    if (across * map.normal_tile_width != width || across * down != map.normal_tiles.size() ||
        tile.width % block != 0 || tile.height % block != 0 ||
        std::max(joined_width, joined_height) > std::size_t{limits::image_side}) {
        throw InputError(
            fmt::format("{}: {} tiles, each {} cells wide, do not make a map {} cells wide of at most "
                        "{} texels a side",
                        map.normal_tiles.front().name, map.normal_tiles.size(), map.normal_tile_width,
                        map.width, limits::image_side));
    }

    const auto rows = static_cast<std::size_t>(tile.height / block);
    const std::size_t row_bytes =
        (first.levels.size() > 1 ? first.levels[1].offset : first.bytes.size()) / rows;
    Texels joined{first.format, {{static_cast<int>(joined_width), static_cast<int>(joined_height), 0}}, {}};
    for (std::size_t band = 0; band < down; ++band) {
        std::vector<Texels> tiles;
        for (const ScmapImage& image : std::span(map.normal_tiles).subspan(band * across, across)) {
            const Texels& next = tiles.emplace_back(image.decode());
            if (next.format != first.format || next.levels[0].width != tile.width ||
                next.levels[0].height != tile.height) {
                throw InputError(
                    fmt::format("{}: this tile's size or format is not the first one's", image.name));
            }
        }
        for (std::size_t row = 0; row < rows; ++row) {
            for (const Texels& next : tiles) {
                const auto part = std::span(next.bytes).subspan(row * row_bytes, row_bytes);
                joined.bytes.insert(joined.bytes.end(), part.begin(), part.end());
            }
        }
    }
    return joined;
}

}  // namespace gt
