#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// Makes a scene of what dump_frame.py takes out of a RenderDoc capture: a folder with a frame.json.
namespace gt {

std::string_view dump_frame_script();

struct ListedDraw {
    int draw = 0;  // RenderDoc's event number.
    std::string name;
    std::int64_t triangles = 0;
    std::int64_t pixels = 0;  // Fragments that passed its tests.
    std::vector<std::string> textures;
    std::vector<std::string> refusals;  // Why it cannot be judged; empty if it can.
};

struct FrameListing {
    std::string api;
    std::string device;  // Which replayed the capture.
    std::vector<ListedDraw> draws;
};

/// Throws InputError with the script's message if it could not read the capture.
FrameListing list_draws(const std::filesystem::path& dump);

struct ImportedScene {
    std::filesystem::path scene, capture;
    std::string device;
    std::vector<int> draws;
    std::vector<std::string> notes;
};

/// Writes NAME.toml, its assets in the folder NAME, and captures/NAME.exr; or else throws and writes nothing.
/// `scratch` is an empty folder.
ImportedScene import_draws(const std::filesystem::path& dump, const std::string& name,
                           const std::filesystem::path& out, const std::filesystem::path& scratch);

}  // namespace gt
