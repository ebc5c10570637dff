#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/toml/setting.hpp"
#include "image/read.hpp"
#include "load/generate/generate_material.hpp"
#include "load/load_scene.hpp"
#include "load/mesh/model.hpp"

namespace gt {

/// How a texture's file is to be read.
struct TextureReading {
    std::optional<bool> srgb;  // Else as its format says, or `usually_srgb`. Floating point is always linear.
    bool usually_srgb = false;
    bool keeps_own_levels = false;  // Else a short mip chain is completed, as engines' importers do.
    int width = 0;                  // Of a headerless file.
};

struct FileSlices {
    FileShape shape = FileShape::flat;
    std::vector<TexturePtr> slices;
};

/// What `read` gives. If that finds bad input, the setting is blamed for it.
template <class Read>
auto read_for(const Setting& setting, const Read& read) {
    try {
        return read();
    } catch (const InputError& error) {
        setting.fail(std::string("cannot be read: ") + error.what());
    }
}

/// What one scene reads and makes, each thing once. Any thread may call it.
class Assets {
public:
    explicit Assets(std::filesystem::path scene_file) : scene_file_(std::move(scene_file)) {}

    std::filesystem::path folder() const { return scene_file_.parent_path(); }

    /// The file that a setting names, relative to the scene.
    std::filesystem::path locate(const Setting& name);

    /// As a user wrote it: either slash, and any letter case. Throws InputError if there is no such file.
    std::filesystem::path locate(const std::filesystem::path& folder, std::string_view written);

    std::shared_ptr<const FileSlices> file_slices(const std::filesystem::path& file,
                                                  const TextureReading& reading);

    /// Of a file that is one image.
    TexturePtr file_texture(const std::filesystem::path& file, const TextureReading& reading);

    void record(const std::filesystem::path& file);
    void note(std::string text);

    /// Adds the files and notes to `loaded`, in an order that does not depend on threads.
    void report(LoadedScene& loaded) const;

    OnceCache<Texture> textures;
    OnceCache<GeneratedMaterial> materials;
    OnceCache<Model> models;

private:
    std::filesystem::path scene_file_;
    OnceCache<FileSlices> slices_;
    std::mutex mutex_;
    std::set<std::filesystem::path> files_;
    std::set<std::string> notes_;
};

}  // namespace gt
