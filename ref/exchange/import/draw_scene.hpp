#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "exchange/import/dumped_targets.hpp"
#include "load/load_scene.hpp"

namespace gt {

/// Some draws of a frame as a scene.
struct SceneOfDraws {
    std::string toml;
    LoadedScene loaded;
    DumpedTargets targets;
    bool mended = false;  // Some vertices are our own.
};

/// What a list of draws says of each.
struct DrawSummary {
    std::vector<std::string> textures, refusals;
};

/// Makes scenes of a frame's draws. They share one folder of assets, so each is written once.
class FrameScenes {
public:
    /// The scenes are to be `scene`, and their assets go in the folder of that name beside it. `device` is
    /// what any device may do.
    FrameScenes(const DumpedFrame& frame, const std::filesystem::path& scene, const Tolerances& device);

    DrawSummary summary(const Json& draw);

    /// Of neighbouring draws. It replaces the images of the scene made before it. Throws DrawRefusal.
    SceneOfDraws make(std::span<const Json> draws, const LoadOptions& options = {});

    /// Writes the images that `scene.toml` names, to be kept.
    void write_images(const SceneOfDraws& scene) const;

    DumpedShaders& shaders() { return shaders_; }
    const Tolerances& device() const { return device_; }

private:
    struct Part;
    Part part_of(const Json& draw);
    void add_vertices(Part& part);
    std::string scene_text(std::span<const Part> parts, const Json& target) const;

    std::filesystem::path scene_;
    Tolerances device_;
    DumpedShaders shaders_;
    std::map<std::string, std::vector<std::string>> program_refusals_;  // By a shader's file.
};

}  // namespace gt
