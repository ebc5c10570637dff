#pragma once

#include <map>

#include "core/files.hpp"
#include "exchange/export/export.hpp"

namespace gt {

/// The folder being written. A texture is written once, under the name it is first given.
class ExportFolder {
public:
    explicit ExportFolder(std::filesystem::path path);

    void write(const std::string& name, std::span<const std::uint8_t> bytes);
    void write(const std::string& name, std::string_view text);
    void note(std::string text) { exported_.notes.push_back(std::move(text)); }

    // Each returns the file's path within the folder. The texture is not a constant.

    /// Every level that we sample, bit for bit.
    std::string dds(const Texture& texture, const std::string& name);
    std::string png(const Texture& texture, const std::string& name);
    std::string grey_png(const TextureChannel& source, const std::string& name);
    std::string green_flipped_png(const Texture& texture, const std::string& name);

    const Exported& exported() const { return exported_; }

private:
    /// Forms 0 to 3 are single channels.
    enum Form { whole_dds = 4, whole_png, flipped_png };

    std::string texture_file(const Texture& texture, int form, const std::string& name);

    /// Whether the file of that name is ours to replace with `text`.
    bool is_earlier_export(const std::string& name, std::string_view text) const;

    std::filesystem::path path_;
    bool holds_export_;
    Exported exported_;
    std::map<std::pair<const Texture*, int>, std::string> written_;
};

}  // namespace gt
