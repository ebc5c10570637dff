#include "load/wrong_file.hpp"

#include <fmt/core.h>

#include <fstream>
#include <optional>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/shell.hpp"
#include "core/typo.hpp"
#include "image/read.hpp"
#include "load/shader/whole_file.hpp"
#include "unreal/asset.hpp"

namespace gt {
namespace {

struct FileKind {
    std::string_view noun;
    std::vector<std::string> command;
    std::string_view effect;  // Of that command.
    bool is_scene = false;
};

std::optional<FileKind> file_kind(const std::filesystem::path& file) {
    const std::string name = to_utf8(file);
    if (has_extension(file, {".toml", ".scmap"}))
        return FileKind{"a scene", {"view", name}, "shows it", true};
    if (unreal::is_asset_path(file))
        return FileKind{"an Unreal asset", {"lint", name}, "finds its faults", true};
    if (has_extension(file, {".uproject", ".uplugin"}))
        return FileKind{"an Unreal project", {"lint", name}, "finds the faults of its materials"};
    if (has_extension(file, {".umap"}))
        return FileKind{"an Unreal level", {"lint", "Content"}, "reads the project's materials"};
    if (has_extension(file, {".rdc"}))
        return FileKind{"a RenderDoc capture", {"import", name}, "lists its draws, and makes a scene of one"};
    if (is_image_file(file))
        return FileKind{
            "an image", {"check", "SCENE", "--captures", name}, "judges it as a picture of a scene"};
    if (is_shader_file(file))
        return FileKind{"a shader", {"init", "DIR", "--shader", name}, "writes a scene around it"};
    return std::nullopt;
}

[[noreturn]] void refuse_kind(const std::filesystem::path& file, const FileKind& kind,
                              std::string_view needed) {
    throw InputError(fmt::format("{} is {}, and this needs {}; `groundtruth {}` {}", to_utf8(file), kind.noun,
                                 needed, shell_line(kind.command), kind.effect));
}

}  // namespace

void refuse_if_no_scene(const std::filesystem::path& file) {
    if (const auto kind = file_kind(file); kind && !kind->is_scene) refuse_kind(file, *kind, "a scene");
}

void refuse_if_no_frame(const std::filesystem::path& path) {
    const std::string name = to_utf8(path);
    std::error_code error;
    if (!exists(path, error))
        throw InputError(fmt::format("{}: no such file; {}", name, absent_path_advice(path)));
    if (is_folder(path)) {
        if (exists(path / "frame.json", error)) return;
        throw InputError(
            name + " is a folder that dump_frame.py did not write; name a RenderDoc capture, FRAME.rdc");
    }
    // A file that cannot be opened is left to RenderDoc, which gives the cause.
    if (is_marked(path, "RDOC") || !open_input(path)) return;
    if (is_marked(path, "version https://git-lfs"))
        throw InputError(name + ": a Git LFS pointer, not the capture itself; run `git lfs pull`");
    if (const auto kind = file_kind(path); kind && !has_extension(path, {".rdc"}))
        refuse_kind(path, *kind, "a RenderDoc capture");
    throw InputError(
        name + " is not a RenderDoc capture, or its start is damaged; save the frame again from RenderDoc");
}

}  // namespace gt
