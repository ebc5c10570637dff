#pragma once

#include <filesystem>
#include <vector>

namespace gt {

/// The images of one capture, by name: a folder's, or a file and the buffers that HighResShot dumped beside
/// it.
std::vector<std::filesystem::path> capture_files(const std::filesystem::path& path);

/// A layers.toml in the capture's folder or beside the capture; empty if there is none.
std::filesystem::path nearby_layer_table(const std::filesystem::path& path);

}  // namespace gt
