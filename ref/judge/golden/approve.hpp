#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "judge/verdict.hpp"
#include "render/render.hpp"

namespace gt {

struct Approval {
    std::string_view change;  // "new", "changed" or "unchanged".
    std::string summary;
    std::vector<LayerError> layers;  // Those that differ from the old golden's.
};

/// Renders the scene and writes its golden, unless that would change nothing.
Approval approve(const std::filesystem::path& golden, const Scene& scene, RenderOptions options = {});

}  // namespace gt
