#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "load/load_scene.hpp"

/// Faults in a scene's assets, set-up and shaders. docs/reference/lint.md defines each rule.
namespace gt {

struct LintFinding {
    std::string rule;
    std::string place;
    std::string message;
    double size = 0;
    std::string unit;  // Of `size`.
    std::string fix;

    /// Draws the fault in red; empty if it is not spatial. Call it while the scene lives.
    std::function<Image()> picture;

    // In a user's shader.
    std::string file;
    int line = 0;
    std::optional<Pixel> pixel;      // One where it shows.
    std::vector<std::string> nodes;  // In an Unreal material: each one's calls and name, joined by "/".
};

/// Grouped by rule. A map whose own technique has no kernel is judged by what Terrain400 would need of it.
std::vector<LintFinding> lint(const LoadedScene& loaded);

}  // namespace gt
