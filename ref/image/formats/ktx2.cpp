#include <fmt/core.h>
#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "core/error.hpp"
#include "core/files.hpp"
#include "image/formats/dds_format.hpp"
#include "image/formats/little_endian.hpp"
#include "image/texels/texel_layout.hpp"

// Khronos, "KTX File Format Specification", version 2.
namespace gt {
namespace {

enum class Supercompression : std::uint32_t { none, basis_lz, zstandard, zlib };

struct KtxHeader {
    std::array<std::uint8_t, 12> signature;
    std::uint32_t format, type_size, width, height, depth, layers, faces, levels;
    Supercompression scheme;
    std::uint32_t descriptor_offset, descriptor_length, keys_offset, keys_length;
    std::uint64_t global_offset, global_length;
};
static_assert(sizeof(KtxHeader) == 80);

struct KtxLevel {
    std::uint64_t offset, length, inflated_length;
};

/// Vulkan numbers a layout's UNORM form first. Its SNORM form is the next, the fifth and sixth are integers,
/// and the seventh is sRGB for 8-bit channels and float for 16-bit ones. A block format is followed by its
/// sRGB or signed form.
dds::Format vulkan_format(std::uint32_t number) {
    using enum dds::Coding;
    using Row = std::pair<std::uint32_t, std::string_view>;
    const auto named = [](std::string_view layout, std::string_view suffix, dds::Coding coding) {
        return dds::named_format(fmt::format("{}_{}", layout, suffix), coding);
    };
    for (const auto& [first, layout] : {Row{9, "R8"}, Row{16, "R8G8"}, Row{23, "R8G8B8"}, Row{30, "B8G8R8"},
                                        Row{37, "R8G8B8A8"}, Row{44, "B8G8R8A8"}, Row{70, "R16"},
                                        Row{77, "R16G16"}, Row{84, "R16G16B16"}, Row{91, "R16G16B16A16"}}) {
        if (number == first) return named(layout, "UNORM", unorm);
        if (number == first + 1) return named(layout, "SNORM", snorm);
        if (number == first + 4) return named(layout, "UINT", integer);
        if (number == first + 5) return named(layout, "SINT", signed_integer);
        if (number == first + 6)
            return first < 70 ? named(layout, "UNORM_SRGB", unorm) : named(layout, "FLOAT", floating);
    }
    if (number == 58) return named("B10G10R10A2", "UNORM", unorm);
    constexpr auto as_dxgi = std::to_array<std::array<std::uint32_t, 2>>(
        {{4, 85},   {64, 24},  {68, 25},  {98, 42},  {99, 43},  {100, 41}, {101, 17}, {102, 18}, {103, 16},
         {104, 7},  {105, 8},  {106, 6},  {107, 3},  {108, 4},  {109, 2},  {122, 26}, {123, 67}, {131, 71},
         {132, 72}, {133, 71}, {134, 72}, {135, 74}, {136, 75}, {137, 77}, {138, 78}, {139, 80}, {140, 81},
         {141, 83}, {142, 84}, {143, 95}, {144, 96}, {145, 98}, {146, 99}});
    for (const auto& [vulkan, dxgi] : as_dxgi) {
        if (vulkan == number) return dds::dxgi_format(dxgi);
    }
    if (number == 0) {
        throw InputError(
            "a Basis Universal KTX2 is not supported, since each device turns it into other texels; run "
            "`ktx transcode --target bc7` on it, or name the format that your engine picks");
    }
    const std::string name = number >= 147 && number <= 156   ? "ETC2"
                             : number >= 157 && number <= 184 ? "ASTC"
                                                              : fmt::format("Vulkan format {}", number);
    throw InputError(name + " is not supported; uncompressed, half, float and BC1 to BC7 textures are read");
}

ByteView ktx_part(ByteView bytes, std::uint64_t offset, std::uint64_t length, std::string_view what) {
    require_bytes(bytes, std::max(offset, length), what);  // So that the sum cannot overflow.
    require_bytes(bytes, offset + length, what);
    return bytes.subspan(offset, length);
}

Bytes inflate_level(Supercompression scheme, ByteView packed, std::size_t size) {
    constexpr std::uint64_t best_zstandard_ratio = 32768;  // A run of 128 KiB in four bytes.
    const bool zstandard = scheme == Supercompression::zstandard;
    if (!zstandard && scheme != Supercompression::zlib) {
        throw InputError(fmt::format("supercompression scheme {} is not supported; Zstandard and zlib are",
                                     static_cast<std::uint32_t>(scheme)));
    }
    require_bytes(packed, size / (zstandard ? best_zstandard_ratio : best_deflate_ratio),
                  "a compressed level");
    Bytes level(size);
    bool whole = false;
    if (zstandard) {
        whole = ZSTD_decompress(level.data(), size, packed.data(), packed.size()) == size;
    } else {
        const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
            libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
        whole = libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), level.data(), size,
                                           nullptr) == LIBDEFLATE_SUCCESS;
    }
    if (!whole)
        throw InputError(fmt::format("a compressed level is damaged, or does not hold {} bytes", size));
    return level;
}

/// As with a DDS's swizzle marks, a GPU gets the texels as they lie.
std::vector<std::string> ktx_notes(ByteView keys) {
    const std::string_view text(reinterpret_cast<const char*>(keys.data()), keys.size());
    std::vector<std::string> notes;
    for (const auto& [key, usual] :
         {std::array<std::string_view, 2>{"KTXorientation", "rd"}, {"KTXswizzle", "rgba"}}) {
        const std::size_t at = text.find(key);
        if (at == std::string_view::npos) continue;
        const std::string_view value = text.substr(std::min(at + key.size() + 1, text.size()), usual.size());
        if (value != usual) notes.push_back(fmt::format("read as stored: its {} is not \"{}\"", key, usual));
    }
    return notes;
}

bool has_clear_texel(const Texels& texels) {
    for (int level = 0; level < std::ssize(texels.levels); ++level) {
        const MipLevel& size = texels.levels[level];
        for (int i = 0; i < size.width * size.height; ++i) {
            if (texel_at(texels, level, i % size.width, i / size.width)[3] == 0) return true;
        }
    }
    return false;
}

/// In BC1 without alpha the fourth colour is opaque black. Our blocks make it clear, so such a texture is
/// unpacked.
void make_opaque(Texels& texels) {
    Texels opaque{TexelFormat::rgba16};
    for (int level = 0; level < std::ssize(texels.levels); ++level) {
        append_level(opaque, texels.levels[level].width, texels.levels[level].height, [&](int x, int y) {
            const Texel texel = texel_at(texels, level, x, y);
            return Texel{texel[0], texel[1], texel[2], 1};
        });
    }
    texels = std::move(opaque);
}

}  // namespace

TexelFile decode_ktx2(ByteView bytes, int largest_side) {
    const auto header = load_le<KtxHeader>(ktx_part(bytes, 0, sizeof(KtxHeader), "a KTX2 header").data());
    const dds::Format format = vulkan_format(header.format);
    if ((header.faces > 1 && header.faces != 6) ||
        (header.depth > 1 && (header.faces > 1 || header.layers > 1)))
        throw InputError("a KTX2 must be one image, an array, cubes of six faces or one volume");
    const dds::Extent extent{
        .shape = header.faces > 1    ? FileShape::cube
                 : header.depth > 1  ? FileShape::volume
                 : header.layers > 1 ? FileShape::array
                                     : FileShape::flat,
        .width = header.width,
        .height = std::max(header.height, 1U),  // A one-dimensional texture has none.
        .slices = std::uint64_t{std::max(header.faces, 1U)} * std::max({header.depth, header.layers, 1U}),
        .levels = header.levels};
    const auto sizes = level_sizes(extent, largest_side);
    const ByteView index = ktx_part(bytes, sizeof header, sizes.size() * sizeof(KtxLevel), "the level index");

    std::vector<Bytes> inflated(sizes.size());
    std::vector<std::vector<ByteView>> stored(extent.slices);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        const auto level = load_le<KtxLevel>(&index[i * sizeof(KtxLevel)]);
        const std::size_t each = stored_bytes(format, sizes[i]);
        const std::size_t size = each * extent.slices_at(i);
        ByteView data = ktx_part(bytes, level.offset, level.length, fmt::format("mip level {}", i));
        if (header.scheme != Supercompression::none)
            data = inflated[i] = inflate_level(header.scheme, data, size);
        if (data.size() != size) {
            throw InputError(fmt::format("mip level {} has {} bytes; {} x {} of {} take {}", i, data.size(),
                                         sizes[i].width, sizes[i].height, format.name, size));
        }
        for (std::size_t slice = 0; slice < extent.slices_at(i); ++slice)
            stored[slice].push_back(data.subspan(slice * each, each));
    }
    TexelFile file = unpack_slices(format, extent.shape, sizes, stored);
    file.own_levels = header.levels > 0;  // 0 asks the loader to make them.
    if ((header.format == 131 || header.format == 132) &&
        (has_clear_texel(file.texels) || std::ranges::any_of(file.later_slices, has_clear_texel))) {
        make_opaque(file.texels);
        std::ranges::for_each(file.later_slices, make_opaque);
    }
    file.format = "KTX2, " + format.name;
    file.basis = TransferBasis::stated;
    file.notes = ktx_notes(ktx_part(bytes, header.keys_offset, header.keys_length, "the key and value data"));
    return file;
}

}  // namespace gt
