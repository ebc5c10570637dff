#pragma once

#include <filesystem>
#include <functional>

#include "judge/compare/parts.hpp"

namespace gt {

/// What changed between two captured frames, draw by draw, in the new one's order. Each is a RenderDoc
/// capture, or a folder that dump_frame.py wrote. A change that moves no pixel of the reference is left out.
PartsDiff diff_frames(const std::filesystem::path& old_frame, const std::filesystem::path& new_frame,
                      bool simd, const std::function<void(double)>& progress);

}  // namespace gt
