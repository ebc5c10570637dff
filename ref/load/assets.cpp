#include "load/assets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/find_file.hpp"
#include "core/output_guard.hpp"
#include "core/typo.hpp"
#include "image/raw.hpp"
#include "image/read.hpp"

namespace gt {

std::filesystem::path Assets::locate(const Setting& name) {
    const std::string written = name.text();
    if (std::ranges::any_of(written, [](unsigned char c) { return c < ' '; })) {
        name.fail("holds a control character; write a path with backslashes in single quotes");
    }
    return read_for(name, [&] { return locate(folder(), written); });
}

std::filesystem::path Assets::locate(const std::filesystem::path& folder, std::string_view written) {
    std::filesystem::path file = path_as_on_disk(folder, written);
    if (std::error_code error; !std::filesystem::is_regular_file(file, error)) {
        throw InputError(fmt::format("there is no file {}; {}", to_utf8(file), absent_path_advice(file)));
    }
    record(file);
    return file;
}

std::shared_ptr<const FileSlices> Assets::file_slices(const std::filesystem::path& file,
                                                      const TextureReading& reading) {
    std::error_code error;
    const std::string key = fmt::format("{} {} {} {} {}", reading.srgb.value_or(reading.usually_srgb),
                                        reading.srgb.value_or(true), reading.keeps_own_levels, reading.width,
                                        to_utf8(weakly_canonical(file, error)));
    return slices_.get(key, [&] {
        TextureFile stored;
        if (is_raw_file(file)) {
            stored.slices.push_back(read_raw(file, {.width = reading.width}));
        } else {
            stored = read_texture_file(file);
        }
        const bool srgb = reading.srgb.value_or(reading.usually_srgb || stored.srgb) &&
                          stored.slices[0].format != TexelFormat::rgba32f;
        MipChain chain = stored.shape == FileShape::volume ? MipChain::stored_in_depth : MipChain::stored;
        if (!stored.own_levels || !reading.keeps_own_levels) chain = MipChain::completed;
        auto loaded = std::make_shared<FileSlices>(FileSlices{stored.shape});
        for (Texels& texels : stored.slices)
            loaded->slices.push_back(
                make_texture(to_utf8(file.lexically_normal()), std::move(texels), srgb, chain));
        return loaded;
    });
}

TexturePtr Assets::file_texture(const std::filesystem::path& file, const TextureReading& reading) {
    const std::shared_ptr<const FileSlices> loaded = file_slices(file, reading);
    require_flat(loaded->shape, to_utf8(file));
    return loaded->slices[0];
}

void Assets::record(const std::filesystem::path& file) {
    note_input(file);
    const std::scoped_lock lock(mutex_);
    files_.insert(file);
}

void Assets::note(std::string text) {
    const std::scoped_lock lock(mutex_);
    notes_.insert(std::move(text));
}

void Assets::report(LoadedScene& loaded) const {
    for (const auto& file : files_) {
        if (file != scene_file_) loaded.files.push_back(file);
    }
    loaded.notes.insert(loaded.notes.end(), notes_.begin(), notes_.end());
}

}  // namespace gt
