#include "exchange/capture/capture_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "exchange/capture/layer_names.hpp"
#include "image/read.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

std::vector<fs::path> folder_images(const fs::path& folder) {
    std::vector<fs::path> images = folder_entries(folder);
    std::erase_if(images, [](const fs::path& path) { return !is_image_file(path) || is_folder(path); });
    return images;
}

bool has_buffer_dump(const fs::path& shot) {
    return std::ranges::any_of(std::array{"_BaseColor", "_WorldNormal"}, [&](const char* buffer) {
        return is_present(
            (shot.parent_path() / shot.stem()).concat(buffer).concat(shot.extension().native()));
    });
}

bool is_buffer_of(const fs::path& file, const fs::path& shot) {
    const std::string name = to_utf8(file.stem());
    const std::size_t last = name.rfind('_');
    return last != std::string::npos && name.substr(0, last) == to_utf8(shot.stem());
}

/// Movie Render Queue adds the frame's number: "cliffs.0001".
std::string without_frame_number(const std::string& stem) {
    const std::size_t dot = stem.find_last_not_of("0123456789");
    return dot != std::string::npos && stem[dot] == '.' && stem.size() - dot > 4 ? stem.substr(0, dot) : stem;
}

}  // namespace

std::vector<fs::path> capture_files(const fs::path& path) {
    if (is_folder(path)) {
        std::vector<fs::path> images = folder_images(path);
        if (images.empty()) throw InputError(fmt::format("{}: the folder holds no image", to_utf8(path)));
        return images;
    }
    std::vector<fs::path> files{path};
    if (has_buffer_dump(path)) {
        std::ranges::copy_if(folder_images(path.has_parent_path() ? path.parent_path() : "."),
                             std::back_inserter(files),
                             [&](const fs::path& file) { return is_buffer_of(file, path); });
    }
    return files;
}

fs::path nearby_layer_table(const fs::path& path) {
    const fs::path beside = (path / "..").lexically_normal();
    for (const fs::path& folder : {path, beside}) {
        if (is_present(folder / "layers.toml")) return folder / "layers.toml";
    }
    return {};
}

bool is_one_capture(const fs::path& path) {
    if (!is_folder(path)) return true;
    const std::vector<fs::path> images = folder_images(path);
    const auto names_a_layer = [](const fs::path& file) {
        return !guess_layer(to_utf8(file.stem())).layer.empty();
    };
    const auto named_by_unreal = [](const fs::path& file) {
        const std::string key = name_key(to_utf8(file.stem()));
        return key.starts_with("highresscreenshot") || key.find("finalimage") != std::string::npos;
    };
    // One scene of a suite may well be called "fade", so a single such name proves nothing.
    const auto layers = std::ranges::count_if(images, names_a_layer);
    return std::ranges::any_of(images, named_by_unreal) || (layers > 0 && 2 * layers > std::ssize(images));
}

std::map<std::string, ListedCapture> list_captures(const fs::path& folder) {
    const auto rank = [](const fs::path& path) {
        if (is_folder(path)) return 1;
        return extension_of(path) == ".exr" ? 0 : 2;
    };
    std::map<std::string, ListedCapture> captures;
    for (const fs::path& path : folder_entries(folder)) {
        const bool whole_folder = is_folder(path);
        if (whole_folder ? folder_images(path).empty() : !is_image_file(path)) continue;
        const std::string stem = to_utf8(whole_folder ? path.filename() : path.stem());
        const fs::path shot =
            folder / path_from_utf8(stem.substr(0, stem.rfind('_'))).concat(path.extension().native());
        if (!whole_folder && shot != path && is_present(shot) && has_buffer_dump(shot)) continue;

        // Of several frames the last is kept, since pages have had longest to stream in.
        ListedCapture& listed = captures[whole_folder ? stem : without_frame_number(stem)];
        fs::path other = path;
        if (listed.path.empty() || rank(path) <= rank(listed.path)) std::swap(other, listed.path);
        const bool is_its_picture = rank(listed.path) < 2 && rank(other) == 2;
        if (!other.empty() && !is_its_picture) listed.passed_over.push_back(other);
    }
    return captures;
}

}  // namespace gt
