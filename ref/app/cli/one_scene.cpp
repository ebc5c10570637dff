#include "app/cli/one_scene.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "judge/suite.hpp"

namespace gt::cli {

std::filesystem::path one_scene(const std::filesystem::path& path) {
    if (!is_folder(path)) return path;
    const std::vector<SceneFile> scenes = find_scenes({path});
    if (scenes.size() == 1) return scenes[0].path;
    throw InputError(fmt::format("{} holds {} scenes, and this takes one; name it, as in {}", to_utf8(path),
                                 scenes.size(), to_utf8(scenes[0].path)));
}

}  // namespace gt::cli
