#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "scene/camera.hpp"

/// What a GPU or an engine drew, in whatever form it was saved. docs/reference/files.md lists the forms.
namespace gt {

struct Scene;

struct ReadCaptureOptions {
    /// Maps layer names, axes and encodings. If empty, a layers.toml in or beside the capture is used.
    std::filesystem::path layer_table;

    const Scene* scene = nullptr;  // Whose layers are looked for. With none, those of the built-in materials.

    /// For a capture whose scene is not yet known: keeps alpha, weights and any NAME.R, .G, .B and .A too.
    bool keep_others = false;
};

struct Capture {
    /// Some of the frame's channels, decoded: linear, with signed normals and 0 for the sky.
    /// true_range (image/true_range.hpp) says how far the file's format may have moved a value.
    Image image;
    std::string device;                    // Empty if the file names none.
    std::optional<Camera> camera;          // From the header, in Unreal's space.
    bool from_engine = false;              // Its lit colour is then left out, unless the layer table maps it.
    bool gamma_encoded_normals = false;    // The unit-length test found a curve, and it has been undone.
    std::vector<std::string> assumptions;  // To be printed, every one.
};

/// A frame's EXR, a Movie Render Queue EXR, a HighResShot dump, a folder with one image a layer, or a
/// single picture, which is the lit colour. Throws InputError if it holds no layer of a frame.
Capture read_capture(const std::filesystem::path& path, const ReadCaptureOptions& options = {});

/// If the capture has a camera and the scene is in Unreal's space, the scene takes that camera.
/// Adds to the capture's assumptions, so call it before printing those.
void adopt_capture_camera(Scene& scene, Capture& capture);

}  // namespace gt
