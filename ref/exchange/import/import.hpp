#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "exchange/import/dumped_frame.hpp"
#include "texture/tolerances.hpp"

/// Lists a captured frame's draws, and writes a scene of some.
namespace gt {

struct ListedDraw {
    int draw = 0;  // RenderDoc's event number.
    std::string name;
    std::int64_t triangles = 0;
    std::int64_t pixels = 0;  // Fragments that passed its tests.
    std::vector<std::string> textures;
    std::vector<std::string> refusals;  // Why it cannot be judged; empty if it can.
};

std::vector<ListedDraw> list_draws(const DumpedFrame& frame);

/// The draws that changed a pixel of the picture that the frame ends with. The first is the one that shows:
/// the last that is not a copy of another target, as a tone map is. Throws InputError if there is none.
std::vector<int> draws_at(const DumpedFrame& frame, Pixel pixel, const Tolerances& device);

struct ImportedScene {
    std::filesystem::path scene, capture;
    std::vector<std::string> notes;
};

/// Writes NAME.toml, its assets in the folder NAME, and captures/NAME.exr; or else throws and writes nothing.
/// `device` is what any device may do.
ImportedScene import_draws(const DumpedFrame& frame, const std::vector<int>& draws, const std::string& name,
                           const std::filesystem::path& out, const Tolerances& device);

}  // namespace gt
