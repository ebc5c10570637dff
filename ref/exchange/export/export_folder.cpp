#include "exchange/export/export_folder.hpp"

#include <fmt/core.h>

#include "core/output_guard.hpp"
#include "image/convert.hpp"
#include "image/write.hpp"

namespace gt {

ExportFolder::ExportFolder(std::filesystem::path path)
    : path_(std::move(path)),
      holds_export_(is_marked(path_ / "scene.json", R"("space": )") &&
                    is_marked(path_ / "scene.json", R"("anisotropy": )")) {}

bool ExportFolder::is_earlier_export(const std::string& name, std::string_view text) const {
    if (holds_export_) return true;
    // A run that was killed has left no scene.json.
    Bytes there;
    if (is_regular_file(path_ / name)) reading_earlier_output([&] { there = read_file(path_ / name); });
    return std::string_view(reinterpret_cast<const char*>(there.data()), there.size()) == text;
}

void ExportFolder::write(const std::string& name, std::span<const std::uint8_t> bytes) {
    write(name, std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

void ExportFolder::write(const std::string& name, std::string_view text) {
    if (!is_earlier_export(name, text))
        refuse_if_taken(path_ / name,
                        "is not part of an export and would be overwritten; give --out another folder");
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
