#pragma once

#include <filesystem>

/// For a file that was given to the wrong command: each refusal says what it is, and which command takes it.
namespace gt {

/// Lets through whatever may be a scene, a map or a material.
void refuse_if_no_scene(const std::filesystem::path& file);

/// Lets through a RenderDoc capture, and a folder that dump_frame.py wrote.
void refuse_if_no_frame(const std::filesystem::path& path);

}  // namespace gt
