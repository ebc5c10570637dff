#include "exchange/export/export_folder.hpp"

#include <fmt/core.h>

#include "image/convert.hpp"
#include "image/write.hpp"

namespace gt {

void ExportFolder::write(const std::string& name, std::span<const std::uint8_t> bytes) {
    write_file(path_ / name, bytes);
    exported_.files.push_back(name);
}

void ExportFolder::write(const std::string& name, std::string_view text) {
    write_text(path_ / name, text);
    exported_.files.push_back(name);
}

std::string ExportFolder::dds(const Texture& texture, const std::string& name) {
    return texture_file(texture, whole_dds, name);
}

std::string ExportFolder::png(const Texture& texture, const std::string& name) {
    return texture_file(texture, whole_png, name);
}

std::string ExportFolder::grey_png(const TextureChannel& source, const std::string& name) {
    return texture_file(*source.texture, source.channel, name);
}

std::string ExportFolder::green_flipped_png(const Texture& texture, const std::string& name) {
    return texture_file(texture, flipped_png, name);
}

std::string ExportFolder::texture_file(const Texture& texture, int form, const std::string& name) {
    const auto [entry, is_new] = written_.try_emplace(
        {&texture, form}, fmt::format("textures/{}.{}", name, form == whole_dds ? "dds" : "png"));
    const std::string& file = entry->second;
    if (!is_new) return file;
    const TexelFormat format = texture.texels.format;
    if (form == whole_dds) {
        write(file, encode_dds(texture.texels, texture.srgb));
        if (texture.stand_in) note(fmt::format("{} is a stand-in for the missing {}", file, texture.name));
        return file;
    }

    Image image{texture.width(), texture.height()};
    for (int c = 0; c < 4; ++c) {
        if (form >= 4 || form == c) image.channels.push_back({"", texel_plane(texture.texels, 0, c)});
    }
    if (form == flipped_png) {
        for (float& green : image.channels[1].values) green = 1 - green;
    }
    write(file, encode_png(image, format == TexelFormat::rgba16 || format == TexelFormat::rgba32f ? 16 : 8));
    if (format == TexelFormat::rgba32f)
        note(file + " is clamped and rounded to 16 bits; the DDS holds the floats");
    return file;
}

}  // namespace gt
