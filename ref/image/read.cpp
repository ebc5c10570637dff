#include "image/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <mutex>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "image/convert.hpp"
#include "image/formats/decoders.hpp"
#include "image/stored_colours.hpp"

namespace gt {
namespace {

bool has_signature(ByteView bytes, std::string_view signature) {
    return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()).starts_with(signature);
}

bool is_exr(ByteView bytes) { return has_signature(bytes, "v/1\x01"); }

TexelFile decode_texel_file(ByteView bytes, const std::string& name, int largest_side) {
    using std::string_view_literals::operator""sv;
    if (bytes.empty()) throw InputError("the file is empty");
    if (has_signature(bytes, "\x89PNG")) return decode_png(bytes, largest_side);
    if (has_signature(bytes, "DDS ")) return decode_dds(bytes, largest_side);
    if (has_signature(bytes, "\xFF\xD8\xFF")) return decode_jpeg(bytes, largest_side);
    if (has_signature(bytes, "BM")) return decode_bmp(bytes, largest_side);
    if (has_signature(bytes, "\xABKTX 20")) return decode_ktx2(bytes, largest_side);
    for (const std::string_view tiff : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (has_signature(bytes, tiff)) return decode_tiff(bytes, largest_side);
    }
    if (has_signature(bytes, "version https://git-lfs")) {
        throw InputError("this is a Git LFS pointer, not the image; run `git lfs pull`");
    }
    if (has_signature(bytes, "RDOC"))
        throw InputError("this is a RenderDoc capture, not an image; give it alone to `groundtruth check`");
    constexpr std::string_view accepted = "PNG, JPEG, TGA, BMP, TIFF, EXR, DDS and KTX2 are read";
    constexpr auto others = std::to_array<std::array<std::string_view, 2>>(
        {{"#?", "Radiance HDR"}, {"GIF8", "GIF"}, {"RIFF", "WebP"}, {"\xABKTX", "KTX 1"}, {"8BPS", "PSD"}});
    for (const auto& [signature, format] : others) {
        if (has_signature(bytes, signature))
            throw InputError(fmt::format("{} is not supported; {}", format, accepted));
    }
    if (lower_case(name).ends_with(".tga")) return decode_tga(bytes, largest_side);
    throw InputError(fmt::format("not an image, or truncated within its first bytes; {}", accepted));
}

void refuse_slices(FileShape shape) {
    if (shape == FileShape::flat) return;
    throw InputError(
        fmt::format("it is a {}, which only a shader's sampler of that kind reads; save one 2D image of it",
                    shape_name(shape)));
}

TexelFile decode_one_image(ByteView bytes, const std::string& name, int largest_side) {
    TexelFile file = decode_texel_file(bytes, name, largest_side);
    refuse_slices(file.shape);
    return file;
}

/// Only the channels that the file has.
Image level_image(const TexelFile& file, int level) {
    const MipLevel& size = file.texels.levels[level];
    Image image{size.width, size.height};
    for (int c = 0; c < 4; ++c) {
        if (file.precision[c].bits == 0 || (file.grey && (c == 1 || c == 2))) continue;
        image.channels.push_back({std::string(1, (file.grey ? "YGBA" : "RGBA")[c]),
                                  texel_plane(file.texels, level, c), file.precision[c],
                                  c < 3 ? file.transfer : Transfer::linear});
    }
    return image;
}

ByteSource in_memory(ByteView bytes) {
    return {bytes.size(),
            [bytes](std::uint64_t at, std::span<char> to) { std::memcpy(to.data(), &bytes[at], to.size()); }};
}

ImageFile decode_image_file(ByteView bytes, const std::string& name, bool with_extras) {
    if (is_exr(bytes)) return decode_exr(in_memory(bytes), with_extras, limits::image_side);
    const TexelFile file = decode_one_image(bytes, name, limits::image_side);
    ImageFile out{.format = file.format,
                  .image = level_image(file, 0),
                  .transfer = file.transfer,
                  .basis = file.basis,
                  .notes = file.notes};
    for (int level = 1; with_extras && level < std::ssize(file.texels.levels); ++level) {
        out.extras.push_back({fmt::format("mip {}", level), level_image(file, level)});
    }
    return out;
}

template <class Decode>
auto naming_errors(const std::string& name, Decode decode) {
    try {
        return decode();
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", name, error.what()));
    }
}

}  // namespace

bool is_image_file(const std::filesystem::path& path) {
    constexpr auto extensions = std::to_array<std::string_view>(
        {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".tif", ".tiff", ".exr", ".dds", ".ktx2"});
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

Image decode_image(ByteView bytes, const std::string& name) {
    return naming_errors(name, [&] { return decode_image_file(bytes, name, false).image; });
}

Image read_image(const std::filesystem::path& path) { return decode_image(read_file(path), to_utf8(path)); }

ImageFile read_image_file(const std::filesystem::path& path) {
    const std::string name = to_utf8(path);
    std::ifstream in = open_input(path);
    std::array<std::uint8_t, 4> signature{};
    if (in.read(reinterpret_cast<char*>(signature.data()), signature.size()) && is_exr(signature) &&
        std::filesystem::file_size(path) <= limits::file_bytes) {  // Else read_file refuses it.
        std::mutex reading;
        const ByteSource source{
            std::filesystem::file_size(path), [&](std::uint64_t at, std::span<char> to) {
                const std::scoped_lock lock(reading);
                if (!in.seekg(static_cast<std::streamoff>(at)).read(to.data(), std::ssize(to)))
                    throw InputError("the file changed while it was being read");
            }};
        return naming_errors(name, [&] { return decode_exr(source, true, limits::image_side); });
    }
    const Bytes bytes = read_file(path);
    return naming_errors(name, [&] { return decode_image_file(bytes, name, true); });
}

Texels decode_texels(ByteView bytes, const std::string& name, int largest_side) {
    if (!is_exr(bytes))
        return naming_errors(name, [&] { return decode_one_image(bytes, name, largest_side).texels; });
    return texels_from_image(
        naming_errors(name, [&] { return decode_exr(in_memory(bytes), false, largest_side).image; }), name);
}

Texels read_texels(const std::filesystem::path& path, int largest_side) {
    return decode_texels(read_file(path), to_utf8(path), largest_side);
}

std::string_view shape_name(FileShape shape) {
    constexpr std::array names{"2D image", "texture array", "volume texture", "cube map"};
    return names.at(static_cast<std::size_t>(shape));
}

TextureFile read_texture_file(const std::filesystem::path& path) {
    const std::string name = to_utf8(path);
    const Bytes bytes = read_file(path);
    TextureFile texture;
    if (is_exr(bytes)) {
        texture.slices.push_back(decode_texels(bytes, name));
        return texture;
    }
    TexelFile file = naming_errors(name, [&] { return decode_texel_file(bytes, name, limits::image_side); });
    texture = {file.shape, std::move(file.later_slices), file.for_gpu && file.transfer == Transfer::srgb,
               file.own_levels};
    texture.slices.insert(texture.slices.begin(), std::move(file.texels));
    return texture;
}

int stored_colours(const std::filesystem::path& path) {
    const Bytes bytes = read_file(path);
    if (is_exr(bytes)) return 3;
    const TexelFile file = decode_texel_file(bytes, to_utf8(path), limits::image_side);
    const auto has = [&](std::size_t channel) { return file.precision[channel].bits > 0; };
    if (!file.for_gpu || file.grey || is_block_format(file.texels.format) || !has(0) || has(2) || has(3))
        return 3;
    return has(1) ? 2 : 1;
}

void require_flat(FileShape shape, const std::string& name) {
    naming_errors(name, [&] { refuse_slices(shape); });
}

}  // namespace gt
