#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace gt {

/// The images of one capture, by name: a folder's, or a file and the buffers that HighResShot dumped beside
/// it.
std::vector<std::filesystem::path> capture_files(const std::filesystem::path& path);

/// A layers.toml in the capture's folder or beside the capture; empty if there is none.
std::filesystem::path nearby_layer_table(const std::filesystem::path& path);

/// Whether `path` is one capture, as opposed to a folder of them.
bool is_one_capture(const std::filesystem::path& path);

struct ListedCapture {
    std::filesystem::path path;
    std::vector<std::filesystem::path>
        passed_over;  // Others of that name, but for the picture beside a frame.
};

/// The captures of a folder by scene name: NAME.exr, NAME.0001.exr, a folder NAME, or failing those a
/// picture such as NAME.png.
std::map<std::string, ListedCapture> list_captures(const std::filesystem::path& folder);

}  // namespace gt
